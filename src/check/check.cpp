#include "netdryrun/check/check.hpp"

namespace netdryrun::check {

const std::vector<const CheckType*>& check_types() {
    static const std::vector types{&bgp_session, &bgp_prefixes, &route, &bgp_route, &ping};
    return types;
}

bool is_expected_down(const std::vector<Check>& checks, const std::string& node,
                      const net::Session& session) {
    return std::ranges::any_of(checks, [&](const Check& check) {
        const auto& down = check.expects.session_down;
        return down && check.node == node && down->vrf == session.vrf && session.is_named(down->neighbor);
    });
}

} // namespace netdryrun::check

#include "netdryrun/check/check.hpp"

namespace netdryrun::check {

const std::vector<const CheckType*>& check_types() {
    static const std::vector types{&bgp_session, &bgp_prefixes, &route, &bgp_route, &ping};
    return types;
}

bool is_expected_down(const std::vector<Check>& checks, const std::string& node,
                      const net::Session& session) {
    return std::ranges::any_of(checks, [&](const Check& check) {
        const auto* goal = std::get_if<SessionGoal>(&check.expects.goal);
        return goal && goal->state != "established" && check.node == node &&
               goal->session.vrf == session.vrf && session.is_named(goal->session.neighbor);
    });
}

} // namespace netdryrun::check

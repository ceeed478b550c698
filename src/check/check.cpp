#include "netdryrun/check/check.hpp"

namespace netdryrun::check {

const std::vector<const CheckType*>& check_types() {
    static const std::vector types{&bgp_session, &bgp_prefixes,   &route,     &bgp_route,
                                   &ping,        &bgp_advertised, &adjacency, &path,
                                   &connect,     &evpn,           &command};
    return types;
}

void Check::set_param(const std::string& key, const std::string& value) {
    const auto old = std::ranges::find(params, key, &input::Values::value_type::first);
    (old == params.end() ? params.emplace_back() : *old) = {key, value};
}

net::Address read_routable_target(input::Fields& fields) {
    const auto target = fields.address("target");
    if (target && (target->is_unspecified() || target->is_link_local()))
        fields.reject("target", "target: no route leads to {}", target->str());
    return target.value_or(net::Address());
}

Warning own_target_warning(const net::Address& target) {
    return {"target_own_address", "",
            fmt::format("{} is the node's own address, so nothing leaves it", target.str())};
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

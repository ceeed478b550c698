#include "netdryrun/workflow/record/route_selection.hpp"

#include "netdryrun/input/yaml.hpp"

#include <bit>

namespace netdryrun::workflow {
namespace {

bool deserves_a_check(const net::Route& route) {
    return route.active() && net::is_learned(route.protocol);
}

} // namespace

RouteSelection::RouteSelection(const diff::Routers& routers, Room room) {
    for (const auto& [node, router] : routers)
        for (const auto& [vrf, table] : router.vrfs)
            for (const auto& [prefix, state] : table)
                for (const auto& route : state.routes)
                    if (deserves_a_check(route))
                        kinds_[{node, vrf, route.protocol, prefix.is_v6()}].add(route);
    for (auto step = std::bit_floor(room.checks); step > 0; step /= 2)
        if (fits(of_each_kind_ + step, room))
            of_each_kind_ += step;
}

bool RouteSelection::fits(std::size_t of_each_kind, Room room) const {
    // A line with the longest prefix, less its names.
    constexpr std::size_t ipv4_line = 85, ipv6_line = 112, ecmp_width = 20;
    Room needed;
    for (const auto& [kind, tally] : kinds_) {
        const auto checks = std::min(tally.routes, of_each_kind);
        needed.checks += checks;
        // One more line stands for the comment above them.
        needed.bytes += (checks + 1) * (kind.node.size() + kind.vrf.size() + kind.protocol.size() +
                                        (kind.is_v6 ? ipv6_line : ipv4_line));
        needed.bytes += std::min(checks, tally.with_ecmp) * ecmp_width;
    }
    return needed.checks <= room.checks && needed.bytes <= room.bytes;
}

bool RouteSelection::includes_next(const std::string& node, const std::string& vrf, const net::Prefix& prefix,
                                   const net::Route& route) {
    if (!deserves_a_check(route))
        return false;
    auto& tally = kinds_.at({node, vrf, route.protocol, prefix.is_v6()});
    // True for the first, and then `of_each_kind_` times in `routes`.
    return tally.asked++ * of_each_kind_ % tally.routes < of_each_kind_;
}

Strings RouteSelection::left_out() const {
    Strings texts;
    for (const auto& [kind, tally] : kinds_)
        if (tally.routes > of_each_kind_)
            texts.push_back(fmt::format(
                "{} of the {} {} routes that {} learns by {}{}: a check file holds {} checks and {} MiB at "
                "most",
                tally.routes - of_each_kind_, tally.routes, kind.is_v6 ? "IPv6" : "IPv4", kind.node,
                kind.protocol, net::in_vrf(kind.vrf), input::most_list_entries, largest_input >> 20U));
    return texts;
}

} // namespace netdryrun::workflow

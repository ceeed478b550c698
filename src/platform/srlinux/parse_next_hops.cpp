#include "netdryrun/platform/bgp_terms.hpp"
#include "netdryrun/platform/srlinux/parse.hpp"

namespace netdryrun::platform::srlinux::parse {
namespace {

class HopResolver {
public:
    HopResolver(const Indexed& groups, const Indexed& hops) : groups_(groups), hops_(hops) {}

    std::set<net::NextHop> of_group(Json index, int depth) {
        constexpr int deepest = 8, most_steps = 4096;
        std::set<net::NextHop> found;
        for (const auto member : entry_of(groups_, index)["next-hop"].items()) {
            if (depth > deepest || ++steps_ > most_steps)
                not_understood("next hops resolve through each other");
            if (!is_one_of(member["resolved"].str(), {"false", "\"false\""}))
                found.merge(of_hop(entry_of(hops_, member.at("next-hop")), depth));
        }
        return found;
    }

private:
    std::set<net::NextHop> of_hop(Json hop, int depth) {
        const auto type = hop.at("type").text();
        if (type == "discard" || type == "reject")
            return {{.action =
                         type == "discard" ? net::NextHop::Action::blackhole : net::NextHop::Action::reject}};
        const net::NextHop own{hop["ip-address"] ? session_to(hop["ip-address"].text()).remote_address
                                                 : std::nullopt,
                               hop["subinterface"].text()};
        // One through a tunnel, or from a release that names no group, stays as it is.
        const auto route = hop["indirect"]["resolving-route"];
        if (!route["next-hop-group"])
            return {own};
        auto resolved = of_group(route["next-hop-group"], depth + 1);
        if (route["route-type"].text() != "local")
            return resolved;
        std::set<net::NextHop> on_link;
        for (const auto& each : resolved)
            on_link.insert({own.address, each.interface});
        return on_link;
    }

    const Indexed &groups_, &hops_;
    int steps_ = 0;
};

} // namespace

const Indexed& indexed(const Reply& reply, const Strings& path) {
    return reply.digest<Indexed>([&] {
        Indexed entries;
        for (const auto entry : descend(Json::of(reply), path).items())
            entries.emplace(entry.at("index").text(), entry);
        return entries;
    });
}

Json entry_of(const Indexed& entries, Json index) {
    const auto entry = or_empty(entries, index.text());
    if (!entry)
        throw Unready("it refers to an entry {} that it does not list", one_line(index.text()));
    return entry;
}

std::vector<net::NextHop> next_hops(Json row, const Indexed& groups, const Indexed& hops) {
    std::vector<net::NextHop> result;
    for (auto hop : HopResolver(groups, hops).of_group(row.at("next-hop-group"), 0)) {
        // A connected subnet has the router's own address for one.
        if (row.at("route-type").text() == "local")
            hop.address.reset();
        if (hop != net::NextHop())
            result.push_back(std::move(hop));
    }
    return result;
}

} // namespace netdryrun::platform::srlinux::parse

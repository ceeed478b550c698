#include "netdryrun/platform/frr/igp.hpp"

#include "netdryrun/platform/frr/vtysh.hpp"
#include "netdryrun/platform/json.hpp"

namespace netdryrun::platform::frr {
namespace {

// A router may hold the LSA that announces a new adjacency back for 5 s, and the routes come only with that.
constexpr std::uint64_t youngest_settled_ms = 6000;

// Two routers that are neither designated nor its backup stay at 2-Way, once the election is over.
void add_ospf_neighbor(net::Adjacency adjacency, const std::string& state, const std::string& own_role,
                       bool is_flooding, net::NodeState& router) {
    const bool is_two_way = state.starts_with("2-Way") || state == "Twoway";
    if (!state.starts_with("Full") && !(is_two_way && own_role == "DROther"))
        router.underway.push_back(
            {fmt::format("{} to {} is {}", adjacency.protocol, adjacency.neighbor, one_line(state))});
    else if (is_flooding)
        router.underway.push_back(
            {fmt::format("{} to {} is still flooding", adjacency.protocol, adjacency.neighbor)});
    if (!state.starts_with("Down") && !state.starts_with("Init"))
        router.igp.adjacencies.insert(std::move(adjacency));
}

void add_ospf(Json neighbors, Json interfaces, net::NodeState& router) {
    for (const auto& [vrf, instance] : neighbors.members()) {
        // With several instances the listing nests differently, and must not read as empty.
        for (const auto& [neighbor, entries] : instance.at("neighbors").members()) {
            for (const auto entry : entries.items()) {
                const auto label = entry.at("ifaceName").text();
                const auto interface = label.substr(0, label.find(':'));
                add_ospf_neighbor({"ospf", interface, neighbor},
                                  (entry["nbrState"] ? entry["nbrState"] : entry.at("state")).text(),
                                  interfaces[vrf]["interfaces"][interface]["state"].text(),
                                  entry["upTimeInMsec"].number().value_or(youngest_settled_ms) <
                                          youngest_settled_ms ||
                                      entry["linkStateRetransmissionListCounter"].number() > 0U,
                                  router);
            }
        }
    }
}

// With several VRFs it prints one document for each, one after the other.
void add_ospf6(const Reply& reply, net::NodeState& router) {
    const auto documents = replace_all(reply.output, "\n}\n", "\n}\f");
    for (const auto text : split(documents, '\f')) {
        if (trim(text).empty() || contains(text, "instance not found"))
            continue;
        const Reply document{{.output = std::string(text)}};
        for (const auto entry : Json::of(document)["neighbors"].items())
            add_ospf_neighbor({"ospf6", entry.at("interfaceName").text(), entry.at("neighborId").text()},
                              entry.at("state").text(), entry["interfaceState"].text(),
                              entry["duration"].text().starts_with("00:00:0"), router);
    }
}

// Its JSON loses neighbors that share an interface, so this reads the text.
void add_isis(const Reply& neighbors, const Reply& database, net::NodeState& router) {
    if (contains(neighbors.output, "is not running") || contains(neighbors.output, "% Unknown"))
        throw Unready("{}", neighbors.complaint());
    std::set<std::string_view> interfaces;
    for (const auto line : lines(neighbors.output)) {
        const auto parts = words(line); // system, interface, level, state, hold time, SNPA
        if (parts.size() < 5 || !to_number<int>(parts[2]))
            continue;
        if (parts[3] == "Up") {
            router.igp.adjacencies.insert({"isis", std::string(parts[1]), std::string(parts[0])});
            interfaces.insert(parts[1]);
        } else if (parts[3] != "Down") {
            router.underway.push_back(
                {fmt::format("isis to {} is {}", one_line(parts[0]), one_line(parts[3]))});
        }
    }
    // A new adjacency carries no routes until the router's own LSP lists it, by default 30 s after the start.
    std::size_t listed = 0;
    bool in_own_lsp = false;
    for (const auto line : lines(database.output)) {
        if (!line.starts_with(' '))
            in_own_lsp = contains(line, ".00-") && contains(line, " * ");
        const auto entry = trim(line);
        listed +=
            in_own_lsp && (entry.starts_with("Extended Reachability") ||
                           entry.starts_with("IS Reachability") || entry.starts_with("MT Reachability"));
    }
    if (listed < interfaces.size())
        router.underway.push_back({"isis has yet to announce its adjacencies"});
}

} // namespace

bool read_igp(Dialogue& dialogue, net::NodeState& router) {
    bool is_complete = true;
    const auto show = [&](const char* daemon, const std::string& what) -> const Reply* {
        if (!is_in(daemon, dialogue.facts().daemons))
            return nullptr;
        const auto* reply = dialogue.ask(vtysh("show " + what));
        is_complete &= reply != nullptr;
        return reply;
    };
    const auto* ospf = show("ospfd", "ip ospf vrf all neighbor json");
    const auto* ospf_interfaces = show("ospfd", "ip ospf vrf all interface json");
    const auto* ospf6 = show("ospf6d", "ipv6 ospf6 vrf all neighbor json");
    const auto* isis = show("isisd", "isis vrf all neighbor");
    const auto* isis_database = show("isisd", "isis vrf all database detail");
    if (!is_complete)
        return false;

    if (ospf && ospf_interfaces)
        add_ospf(Json::of(*ospf), Json::of(*ospf_interfaces), router);
    if (ospf6)
        add_ospf6(*ospf6, router);
    if (isis && isis_database)
        add_isis(*isis, *isis_database, router);
    return true;
}

} // namespace netdryrun::platform::frr

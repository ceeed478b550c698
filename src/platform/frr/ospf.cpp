#include "netdryrun/platform/frr/activity.hpp"
#include "netdryrun/platform/json.hpp"

namespace netdryrun::platform::frr {
namespace {

// An LSA that announces a new adjacency can be held back for 5 s, and the routes come only with that.
constexpr Seconds youngest_settled{6};

/// A neighbor, in terms that both versions of OSPF share.
struct OspfNeighbor {
    net::Adjacency adjacency;
    std::string state;    ///< Such as "Full".
    std::string own_role; ///< The state of this router's interface.
    Seconds election{0};  ///< How long an election there takes.
    bool is_flooding = false;
    std::string vrf;
    std::optional<net::Address> address;
};

void add_neighbor(OspfNeighbor neighbor, net::NodeState& router) {
    const auto name = fmt::format("{} to {}", neighbor.adjacency.protocol, neighbor.adjacency.neighbor);
    const auto& state = neighbor.state;
    // Two routers that are neither designated nor its backup stay at 2-Way, once the election is over.
    const bool stays_two_way = is_one_of(state, {"2-Way", "Twoway"}) && neighbor.own_role == "DROther";
    if (neighbor.own_role == "Waiting")
        router.underway.push_back({name + " awaits an election", neighbor.election});
    else if (state != "Full" && !stays_two_way)
        router.underway.push_back({name + " is " + one_line(state)});
    else if (neighbor.is_flooding)
        router.underway.push_back({name + " is still flooding"});
    router.igp.neighbors.push_back(
        {neighbor.vrf, neighbor.adjacency.interface, neighbor.adjacency.neighbor,
         neighbor.address ? std::vector{*neighbor.address} : std::vector<net::Address>(), state,
         state == "Full" || stays_two_way, neighbor.adjacency.protocol});
    if (!is_one_of(state, {"Down", "Attempt", "Init"}))
        router.igp.adjacencies.insert(std::move(neighbor.adjacency));
}

// The first hello can be lost to a neighbor that is still starting.
net::IgpInterface speaking_interface(const char* protocol, const std::string& name, Seconds hello) {
    return {protocol, name, 2 * hello + Seconds(1)};
}

Seconds milliseconds_in(Json count) {
    return std::chrono::duration<double, std::milli>(count.number().value_or(0));
}

// Each `ospfd` of several prints a document, with a member for each VRF.
std::vector<Json> ospf_instances(const Reply& reply) {
    std::vector<Json> instances;
    for (const auto document : Json::all_of(reply))
        for (const auto& [vrf, instance] : document.members())
            if (vrf != "ospfInstance")
                instances.push_back(instance);
    return instances;
}

// "00:00:05", or "1d00:00:05".
bool has_just_changed(const std::string& duration) {
    return duration.starts_with("00:00:0") && duration.back() - '0' < youngest_settled.count();
}

} // namespace

void add_ospf(const Reply& interfaces, const Reply& neighbors, net::NodeState& router) {
    std::map<std::pair<std::string, std::string>, Json> by_vrf_and_name;
    for (const auto instance : ospf_instances(interfaces)) {
        for (const auto& [name, entry] : instance.at("interfaces").members()) {
            // One that is down, or has no address, says just that.
            if (!entry["state"] && (entry["ifDown"] || entry["ospfRunning"] || entry["ospfEnabled"]))
                continue;
            by_vrf_and_name[{instance["vrfName"].text(), name}] = entry;
            if (!is_one_of(entry.at("state").text(), {"Down", "Loopback"}) &&
                !entry["timerPassiveIface"].is_true())
                router.igp.interfaces.push_back(
                    speaking_interface("ospf", name, milliseconds_in(entry.at("timerMsecs"))));
        }
    }
    for (const auto instance : ospf_instances(neighbors)) {
        for (const auto& [id, entries] : instance.at("neighbors").members()) {
            for (const auto entry : entries.items()) {
                const auto label = entry.at("ifaceName").text(); // eth1:10.0.0.1
                const auto name = label.substr(0, label.find(':'));
                const auto state = (entry["nbrState"] ? entry["nbrState"] : entry.at("state")).text();
                const auto interface = by_vrf_and_name[{instance["vrfName"].text(), name}];
                const auto age = entry["upTimeInMsec"];
                add_neighbor(
                    {.adjacency = {"ospf", name, id},
                     .state = state.substr(0, state.find('/')),
                     .own_role = interface["state"].text(),
                     .election = Seconds(interface["timerWaitSecs"].number().value_or(0)),
                     .is_flooding = (age && milliseconds_in(age) < youngest_settled) ||
                                    entry["linkStateRetransmissionListCounter"].number() > 0U,
                     .vrf = instance["vrfName"].text(),
                     .address = (entry["ifaceAddress"] ? entry["ifaceAddress"] : entry["address"]).address()},
                    router);
            }
        }
    }
}

// It prints one document for each VRF that it runs in.
void add_ospf6(const Reply& interfaces, const Reply& neighbors, net::NodeState& router) {
    std::map<std::string, Seconds> elections;
    for (const auto document : Json::all_of(interfaces)) {
        for (const auto& [name, entry] : document.members()) {
            if (entry.at("status").text() != "up" || !entry["attachedToArea"].is_true())
                continue;
            elections[name] = Seconds(*entry.at("timerIntervalsConfigDead").number());
            // One in the state Down awaits its link-local address. FRR 8 does not say which are passive.
            if (entry.at("type").text() != "LOOPBACK" && !entry["timerPassiveIface"].is_true())
                router.igp.interfaces.push_back(speaking_interface(
                    "ospf6", name, Seconds(*entry.at("timerIntervalsConfigHello").number())));
        }
    }
    for (const auto document : Json::all_of(neighbors)) {
        for (const auto entry : document.at("neighbors").items()) {
            const auto name = entry.at("interfaceName").text();
            add_neighbor({.adjacency = {"ospf6", name, entry.at("neighborId").text()},
                          .state = entry.at("state").text(),
                          .own_role = entry.at("interfaceState").text(),
                          .election = elections[name],
                          .is_flooding = has_just_changed(entry.at("duration").text())},
                         router);
        }
    }
}

} // namespace netdryrun::platform::frr

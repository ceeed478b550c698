#include "netdryrun/platform/bird/neighbors.hpp"

#include "netdryrun/platform/bird/birdc.hpp"
#include "netdryrun/platform/dialogue.hpp"
#include "netdryrun/platform/json.hpp"

namespace netdryrun::platform::bird {
namespace {

// What follows the line "NAME:" and, for a table, the line of headings.
std::vector<std::string_view> rows_about(const ProtocolStatus& protocol, const Outcome& answer,
                                         std::string_view first_heading = {}) {
    auto rows = answer_in(answer);
    const std::ptrdiff_t head = first_heading.empty() ? 1 : 2;
    if (answer.status != 0 || std::ssize(rows) < head || rows[0] != protocol.name + ':' ||
        (head == 2 && !rows[1].starts_with(first_heading)))
        throw Unready("{}", answer.complaint());
    rows.erase(rows.begin(), rows.begin() + head);
    return rows;
}

// "Interface eth1 (10.0.0.0/30)" or "Virtual link vlink1 to 10.0.0.2", each with lines such as "State: DR".
std::map<std::string, Properties> ospf_interfaces(const ProtocolStatus& protocol, const Outcome& answer) {
    std::map<std::string, Properties> interfaces;
    Properties* properties = nullptr;
    for (const auto row : rows_about(protocol, answer)) {
        const auto parts = words(row);
        if (const auto colon = row.find(':'); row.starts_with('\t') && properties && colon != row.npos)
            properties->emplace(trim(row.substr(0, colon)), trim(row.substr(colon + 1)));
        else if (parts.size() > 2 && is_one_of(parts[0], {"Interface", "Virtual"}))
            properties = &interfaces[std::string(parts[parts[0] == "Virtual" ? 2 : 1])];
        else
            not_understood(row);
    }
    return interfaces;
}

Seconds timer_of(const Properties& interface, const char* name) {
    const auto seconds = to_number<std::uint32_t>(or_empty(interface, name));
    if (!seconds)
        not_understood(fmt::format("an OSPF interface has no {}", name));
    return Seconds(*seconds);
}

} // namespace

std::string adjacency_protocol(const ProtocolStatus& protocol) {
    if (protocol.type == "OSPF")
        return protocol.channel_for("ipv6-unicast") ? "ospf6" : "ospf";
    return protocol.type == "BFD" ? "bfd" : "";
}

void add_ospf(const ProtocolStatus& protocol, const Outcome& interfaces, const Outcome& neighbors,
              net::NodeState& router) {
    const auto kind = adjacency_protocol(protocol);
    const auto links = ospf_interfaces(protocol, interfaces);
    for (const auto& [name, link] : links) {
        const auto& state = or_empty(link, "State");
        // The first hello can be lost to a neighbor that is still starting.
        if (!is_one_of(state, {"Down", "Loopback"}) && !state.ends_with("(stub)"))
            router.igp.interfaces.push_back({kind, name, 2 * timer_of(link, "Hello timer") + Seconds(1)});
    }
    // "10.0.0.2   1   Full/DR   38.123   eth1   10.0.12.2"
    const auto rows = rows_about(protocol, neighbors, "Router ID");
    for (const auto row : rows) {
        const auto parts = words(row);
        if (parts.size() != 6 || !net::Address::parse(parts[0]) || !net::Address::parse(parts[5]))
            not_understood(row);
        const std::string id(parts[0]), state(split(parts[2], '/').front()), interface(parts[4]);
        const auto& link = or_empty(links, interface);
        const auto name = fmt::format("{} to {}", kind, id);
        // Two routers that are neither designated nor its backup stay at 2-Way. They exchange routes
        // through a designated one, if there is one.
        const bool stays_two_way = state == "2-Way" && or_empty(link, "State") == "DROther";
        const auto is_full_there = [&](std::string_view other) {
            return contains(other, "Full/") && is_in(interface, words(other));
        };
        if (or_empty(link, "State") == "Waiting")
            router.underway.push_back({name + " awaits an election", timer_of(link, "Wait timer")});
        else if (state != "Full" && !stays_two_way)
            router.underway.push_back({name + " is " + one_line(state)});
        router.igp.neighbors.push_back(
            {protocol.vrf(),
             interface,
             id,
             {*net::Address::parse(parts[5])},
             state,
             state == "Full" || (stays_two_way && std::ranges::any_of(rows, is_full_there)),
             kind});
        if (!is_one_of(state, {"Down", "Attempt", "Init"}))
            router.igp.adjacencies.insert({kind, interface, id});
    }
}

// " 0001  10.0.0.1  10.0.0.1  80000002  4  a3f1". For 5 s after an LSA, its next version is held back.
void add_ospf_flooding(const ProtocolStatus& protocol, const Outcome& database, net::NodeState& router) {
    constexpr std::uint32_t youngest_settled = 7;
    const auto rows = answer_in(database);
    if (database.status != 0)
        throw Unready("{}", database.complaint());
    const auto is_young = [&](std::string_view row) {
        const auto parts = words(row);
        return parts.size() == 6 &&
               to_number<std::uint32_t>(parts[4]).value_or(youngest_settled) < youngest_settled;
    };
    if (std::ranges::any_of(rows, is_young))
        router.underway.push_back({adjacency_protocol(protocol) + " is still flooding"});
}

// "10.0.12.2   eth1   Up   12:00:00.000   0.100   0.500"
void add_bfd(const ProtocolStatus& protocol, const Outcome& sessions, net::NodeState& router) {
    // A session that is down sends once a second, so its far end, if it has one, is soon heard.
    constexpr Seconds longest_silence{4};
    for (const auto row : rows_about(protocol, sessions, "IP address")) {
        const auto parts = words(row);
        const auto peer = parts.size() < 6 ? std::nullopt : net::Address::parse(parts[0]);
        if (!peer || !is_one_of(parts[2], {"Up", "Down", "Init", "AdminDown"}))
            not_understood(row);
        const std::string interface(parts[1] == "---" ? "" : parts[1]), state = lower(parts[2]);
        // A link-local address comes from a MAC address, which differs from boot to boot.
        const auto name = peer->is_link_local() ? "a link-local peer" : peer->str();
        router.igp.neighbors.push_back(
            {protocol.vrf(), interface, peer->str(), {*peer}, state, state == "up", "bfd"});
        if (state == "up")
            router.igp.adjacencies.insert({"bfd", interface, name});
        else if (state != "admindown")
            router.underway.push_back({fmt::format("bfd to {} is not up", name), longest_silence, true});
    }
}

} // namespace netdryrun::platform::bird

#include "netdryrun/platform/srlinux/parse.hpp"

#include "netdryrun/net/community.hpp"
#include "netdryrun/platform/bgp_terms.hpp"

namespace netdryrun::platform::srlinux::parse {
namespace {

std::string protocol_name(const std::string& route_type) {
    static const std::map<std::string, std::string> names{
        {"local", "connected"}, {"host", "local"}, {"ospfv2", "ospf"}, {"ospfv3", "ospf6"}};
    const auto name = names.find(route_type);
    return name == names.end() ? route_type : name->second;
}

net::Session session_of(Json entry, const std::string& instance) {
    auto session = session_to(entry.at("peer-address").text());
    session.vrf = instance;
    session.state = read_session_state(entry.at("session-state").text());
    session.local_address =
        net::Address::parse(split(entry["transport"]["local-address"].text(), '%').front());
    session.remote_as = entry["peer-as"].number().value_or(0);
    if (entry["local-as"].is_object()) // Older releases have a list.
        session.local_as = entry["local-as"]["as-number"].number().value_or(0);
    session.updates_received = entry["received-messages"]["total-updates"].number().value_or(0);
    session.shut_down = entry["admin-state"].text() == "disable";
    session.advertisement_delay =
        Seconds(entry["timers"]["minimum-advertisement-interval"].number().value_or(0));
    session.hold_time = Seconds(entry["timers"]["negotiated-hold-time"].number().value_or(0));
    // It counts how often the session came up.
    const auto starts = entry["established-transitions"].number().value_or(0);
    session.drops = session.established() && starts > 0 ? starts - 1 : starts;
    if (!session.established())
        session.last_error = entry["sent-messages"]["last-notification-error-subcode"].text();

    const auto lists = [&](std::string_view key, const std::string& wanted) {
        return std::ranges::any_of(entry[key].items(), [&](Json item) { return item.text() == wanted; });
    };
    // Releases up to 22.11 keep their counters elsewhere, and must not read as 0.
    for (const auto info : (session.established() ? entry.at("afi-safi") : Json()).items()) {
        const auto name = info.at("afi-safi-name").text();
        if (info["oper-state"].text() != "up" && !info["received-routes"])
            continue;
        const auto received = *info.at("received-routes").number();
        const auto rejected = *info.at("rejected-routes").number();
        if (rejected > received)
            not_understood("more routes are rejected than received");
        auto& family = session.families[name];
        family.negotiated = info["oper-state"].text() == "up";
        family.awaits_end_of_rib = family.negotiated && lists("received-capabilities", "GRACEFUL_RESTART") &&
                                   !lists("received-end-of-rib", name);
        family.add_path = info["add-paths"]["receive"].is_true();
        family.accepted = received - rejected;
        family.sent = info["sent-routes"].number().value_or(0);
    }
    return session;
}

std::string as_path_of(Json set) {
    Strings parts;
    for (const auto segment : set["as-path"]["segment"].items()) {
        Strings members;
        for (const auto member : segment["member"].items())
            members.push_back(member.text());
        const auto type = segment.at("type").text();
        if (!is_one_of(type, {"as-sequence", "as-confed-sequence", "as-set", "as-confed-set"}))
            not_understood("an AS path has a segment of type " + type);
        if (type == "as-sequence")
            parts.push_back(join(members, " "));
        else if (type == "as-confed-sequence")
            parts.push_back("(" + join(members, " ") + ")");
        else
            parts.push_back(type == "as-set" ? "{" + join(members, ",") + "}"
                                             : "[" + join(members, ",") + "]");
    }
    return join(parts, " ");
}

struct Received {
    std::set<net::Prefix> live;
    std::uint64_t counted_in_error = 0; ///< Looped and stale paths, which the session's counter includes.
};

Received received_from(const net::Session& session, const net::SessionFamily& family, Json rows) {
    Received received;
    for (const auto row : rows.items()) {
        if (neighbor_of(row, "neighbor") != session.neighbor ||
            row["invalid-reason"]["rejected-route"].is_true())
            continue;
        if (is_accepted(row) && !row["stale-route"].is_true())
            received.live.insert(*row.at("prefix").prefix());
        else
            ++received.counted_in_error;
    }
    if (family.accepted > 0 && received.live.empty() && received.counted_in_error == 0)
        throw Unready("the RIB has no path from {}, although its counter has", session.neighbor);
    return received;
}

} // namespace

Json descend(Json answer, const Strings& path) {
    if (answer.is_empty_object())
        return {};
    if (!answer["network-instance"])
        return answer.at(path.back());
    const auto only_entry = [](Json part) {
        if (part.is_object())
            return part;
        const auto entries = part.items();
        if (entries.size() != 1)
            not_understood("one entry was expected");
        return entries.front();
    };
    auto part = answer["network-instance"];
    for (const auto& step : path)
        part = only_entry(part).at(step);
    return part;
}

Instances instances(Json answer) {
    Instances result;
    for (const auto instance : (answer.is_empty_object() ? Json() : answer.at("network-instance")).items())
        result.emplace(instance_name(instance.at("name")), instance);
    return result;
}

std::string instance_name(Json name) {
    if (!is_plain_name(name.text(), "-_.")) // It goes into later commands.
        not_understood("a network-instance is named " + name.text());
    return name.text();
}

std::string subinterface_name(const std::string& name) {
    const bool is_kernels =
        name.size() > 1 && name[0] == 'e' && std::isdigit(static_cast<unsigned char>(name[1])) != 0;
    const auto full = is_kernels ? "ethernet-" + replace_all(name.substr(1), "-", "/") : name;
    return full.starts_with("ethernet-") && !contains(full, ".") ? full + ".0" : full;
}

std::string neighbor_of(Json row, std::string_view key) {
    return session_to(row.at(key).text()).neighbor;
}

net::Sessions sessions(Json neighbors, const std::string& instance) {
    net::Sessions result;
    for (const auto entry : neighbors.items())
        result.push_back(session_of(entry, instance));
    return result;
}

net::Prefix prefix_of(Json row, bool is_v6) {
    return *row.at(is_v6 ? "ipv6-prefix" : "ipv4-prefix").prefix();
}

net::Route route(Json row) {
    net::Route result{.protocol = protocol_name(lower(row.at("route-type").text()))};
    const auto fib = row["fib-programming"];
    if (!row.at("active").is_true())
        result.inactive_because = "not selected";
    else if (fib["suppressed"].is_true() || !is_one_of(fib["pending-operation-type"].text(), {"", "none"}) ||
             !is_one_of(fib["last-failed-operation-type"].text(), {"", "none"}))
        result.inactive_because = "selected, not installed";
    return result;
}

bool is_accepted(Json row) {
    const auto reason = row["invalid-reason"];
    return !reason["rejected-route"].is_true() && !reason["as-loop"].is_true() &&
           !reason["cluster-loop"].is_true() && !row["pending-delete"].is_true();
}

net::Path path(Json row) {
    net::Path result{.from = neighbor_of(row, "neighbor"),
                     .best = row.at("best-route").is_true(),
                     .multipath = row["used-route"].is_true(),
                     .usable = row.at("valid-route").is_true(),
                     .stale = row["stale-route"].is_true()};
    if (const auto address = net::Address::parse(result.from); address && address->is_unspecified())
        result.from = row["origin-protocol"].text().starts_with("bgp-") ? row["origin-protocol"].text() : "";
    return result;
}

void read_attributes(Json set, net::Path& path) {
    path.as_path = as_path_of(set);
    path.local_pref = set["local-pref"].number();
    path.med = set["med"].number();
    const auto next_hop = net::Address::parse(split(set.at("next-hop").text(), '%').front());
    if (!next_hop)
        not_understood("a path's next hop is no address");
    path.next_hops.push_back(*next_hop);
    if (set["origin"])
        path.other_attributes["origin"] = set["origin"].text();
    std::set<std::string> extended;
    for (const auto item : set["communities"]["ext-community"].items())
        extended.insert(item.text());
    if (!extended.empty())
        path.other_attributes["extended_communities"] = fmt::format("{}", fmt::join(extended, " "));
    for (const auto* key : {"community", "large-community"})
        for (const auto item : set["communities"][key].items())
            path.communities.insert(net::normalize_community(item.text()).value_or(item.text()));
}

std::uint64_t accepted_prefixes(const net::Session& session, const net::SessionFamily& family, Json rows) {
    const auto [live, counted_in_error] = received_from(session, family, rows);
    if (family.add_path || counted_in_error > family.accepted)
        return live.size();
    return std::max<std::uint64_t>(live.size(), family.accepted - counted_in_error);
}

std::set<net::Prefix> listed_prefixes(const net::Session& session, const net::SessionFamily& family,
                                      Json rows) {
    auto live = received_from(session, family, rows).live;
    if (const auto count = accepted_prefixes(session, family, rows); count > live.size())
        throw Unready("it counted {} from {}, and then listed {}", counted(count, "path"), session.neighbor,
                      live.size());
    return live;
}

} // namespace netdryrun::platform::srlinux::parse

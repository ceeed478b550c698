#include "netdryrun/platform/frr/parse.hpp"

#include "netdryrun/net/as_path.hpp"
#include "netdryrun/net/community.hpp"
#include "netdryrun/platform/bgp_terms.hpp"

namespace netdryrun::platform::frr::parse {
namespace {

void read_families(Json entry, net::Session& session) {
    const auto capabilities = entry["neighborCapabilities"];
    // An End-of-RIB marker is promised only if both ends have the graceful restart capability. Before 10.1,
    // FRR sends none to a neighbor without it.
    const bool marks_end_of_rib = capabilities["gracefulRestart"].text() == "advertisedAndReceived";
    for (const auto& [key, info] : entry["addressFamilyInfo"].members()) {
        if (key == "orfSent") // A flag of one of the families, put beside them.
            continue;
        auto& family = session.families[family_from_camel_case(key)];
        const auto add_path = capabilities["addPath"][key];
        family.negotiated = capabilities["multiprotocolExtensions"][key]["advertisedAndReceived"].is_true();
        family.awaits_end_of_rib = family.negotiated && marks_end_of_rib &&
                                   !entry["gracefulRestartInfo"]["endOfRibRecv"][key].is_true();
        family.add_path = add_path["txReceived"].is_true() || add_path["txAdvertisedAndReceived"].is_true();
        family.accepted = *info.at("acceptedPrefixCounter").number();
        family.sent = info["sentPrefixCounter"].number().value_or(0);
        session.advertises_conditionally |= static_cast<bool>(info["advertiseMap"]);
        if (info["advertiseMap"])
            session.advertisement_delay = std::max(
                session.advertisement_delay,
                Seconds(entry["bgpTimerConfiguredConditionalAdvertisementsSec"].number().value_or(60)));
    }
    session.advertisement_delay += std::chrono::duration<double, std::milli>(
        entry["minBtwnAdvertisementRunsTimerMsecs"].number().value_or(0));
}

// bgpd has words for an address that it does not have.
std::optional<net::Address> address_if_any(Json value) {
    return is_one_of(value.text(), {"none", "Unknown", "(unspec)"}) ? std::nullopt : value.address();
}

std::uint64_t as_number(Json value) {
    const auto number = to_number<std::uint64_t>(net::normalize_as_path(value.text()));
    if (value && !number)
        not_understood("an AS number was expected, not " + value.text());
    return number.value_or(0);
}

// A router that is still loading its configuration turns a neighbor away for want of a router ID or of a
// common family. Such a refusal counts only once it has been repeated.
bool is_refused_for_good(Json entry, const std::string& state) {
    constexpr std::uint64_t repeated = 3;
    constexpr auto bad_as = "0202", bad_hold_time = "0206", role_mismatch = "020B";
    const auto code = entry["lastErrorCodeSubcode"].text();
    if (!code.starts_with("02") || state == "openconfirm")
        return false;
    const auto counts = entry["messageStats"];
    return is_one_of(code, {bad_as, bad_hold_time, role_mismatch}) ||
           std::max(counts["notificationsSent"].number(), counts["notificationsRecv"].number()) >= repeated;
}

net::Session session(const std::string& key, Json entry, const std::string& vrf) {
    net::Session result{.vrf = vrf, .neighbor = key, .state = lower(entry.at("bgpState").text())};
    result.remote_address = net::Address::parse(key);
    if (result.remote_address) {
        result.neighbor = result.remote_address->str();
    } else {
        result.interface = key;
        result.remote_address = address_if_any(entry["bgpNeighborAddr"]);
    }
    result.local_address = address_if_any(entry["hostLocal"]);
    result.remote_as = as_number(entry["remoteAs"]);
    result.local_as = as_number(entry["localAs"]);
    result.hold_time =
        std::chrono::duration<double, std::milli>(entry["bgpTimerHoldTimeMsecs"].number().value_or(0));
    result.updates_received = entry["messageStats"]["updatesRecv"].number().value_or(0);
    result.shut_down = entry["adminShutDown"].is_true();
    result.drops = entry["connectionsDropped"].number().value_or(0);

    if (!result.established()) {
        const auto notification = entry["lastNotificationReason"].text(),
                   reset = entry["lastResetDueTo"].text();
        result.last_error = notification.empty() ? reset : notification;
        result.refused = is_refused_for_good(entry, result.state);
        result.held_by_prefix_limit = entry["prefixesConfigExceedMax"].is_true();
        result.reset_by_prefix_limit = contains(notification, "Maximum Number of Prefixes");
    }
    read_families(entry, result);
    return result;
}

net::NextHop next_hop(Json hop) {
    using enum net::NextHop::Action;
    if (hop["unreachable"].is_true())
        return {.action = hop["blackhole"].is_true() ? blackhole : reject};
    return {hop["ip"].address(), hop["interfaceName"].text()};
}

bool is_withdrawn(Json path) {
    return path["removed"].is_true() || path["history"].is_true() || path["dampeningHistoryEntry"].is_true();
}

void read_attributes(Json entry, net::Path& path) {
    const auto as_path = entry.at("aspath").at("string").text();
    path.as_path = as_path == "Local" ? "" : net::normalize_as_path(as_path);
    for (const auto* key : {"community", "largeCommunity"}) {
        const auto text = entry[key]["string"].text();
        for (const auto word : words(text)) {
            // An alias stays as text: skipping it could hide a community that must be absent.
            const auto community = net::normalize_community(word);
            path.communities.insert(community.value_or(std::string(word)));
        }
    }
    path.local_pref = entry["locPrf"].number();
    path.med = entry["metric"].number();
    for (const auto hop : entry["nexthops"].items())
        if (const auto address = hop["ip"].address(); address && !is_in(*address, path.next_hops))
            path.next_hops.push_back(*address);
    for (const auto& [name, value] : {std::pair{"origin", entry["origin"]},
                                      {"weight", entry["weight"]},
                                      {"extended_communities", entry["extendedCommunity"]["string"]},
                                      {"aggregator_as", entry["aggregatorAs"]}})
        if (value)
            path.other_attributes[name] = value.text();
}

} // namespace

net::Prefix prefix_of(const std::string& key) {
    const auto prefix = net::Prefix::parse(key);
    if (!prefix)
        not_understood(key);
    return *prefix;
}

bool has_no_instance(Json answer) {
    return answer.is_empty_object() ||
           is_one_of(answer["warning"].text(), {"Default BGP instance not found", "View/Vrf is unknown"});
}

net::Sessions sessions(Json neighbors, const std::string& vrf) {
    net::Sessions result;
    for (const auto& [key, entry] : neighbors.members())
        if (!is_one_of(key, {"vrfId", "vrfName", "bgpNoSuchNeighbor"}))
            result.push_back(session(key, entry, vrf));
    return result;
}

net::Sessions sessions_of_all_vrfs(Json vrfs) {
    net::Sessions result;
    for (const auto& [vrf, neighbors] : vrfs.members())
        std::ranges::move(sessions(neighbors, vrf), std::back_inserter(result));
    return result;
}

net::Routes routes(Json entries) {
    net::Routes result;
    for (const auto entry : entries.items()) {
        net::Route route{.protocol = lower(entry.at("protocol").text())};
        if (!entry["selected"].is_true())
            route.inactive_because = "not selected";
        else if (!entry["installed"].is_true() || entry["failed"].is_true())
            route.inactive_because = "selected, not installed";
        for (const auto hop : entry["nexthops"].items())
            if (!hop["recursive"].is_true() && (hop["active"].is_true() || !route.active()))
                route.next_hops.push_back(next_hop(hop));
        std::ranges::sort(route.next_hops);
        route.next_hops.erase(std::unique(route.next_hops.begin(), route.next_hops.end()),
                              route.next_hops.end());
        result.push_back(std::move(route));
    }
    return result;
}

net::Paths paths(const std::vector<Json>& entries) {
    net::Paths result;
    for (const auto entry : entries) {
        if (is_withdrawn(entry))
            continue;
        net::Path path;
        const auto peer = entry.at("peer");
        if (const auto address = address_if_any(peer.at("peerId")); address && !address->is_unspecified())
            path.from = peer["interface"] ? peer["interface"].text() : address->str();
        path.best = entry["bestpath"]["overall"].is_true();
        path.multipath = entry["multipath"].is_true();
        path.usable = entry["valid"].is_true();
        path.stale = entry["stale"].is_true();
        read_attributes(entry, path);
        result.push_back(std::move(path));
    }
    return result;
}

bool has_live_path(Json entries) {
    return std::ranges::any_of(entries.items(),
                               [](Json path) { return !path["stale"].is_true() && !is_withdrawn(path); });
}

std::uint64_t live_prefixes(Json listing) {
    std::uint64_t count = 0;
    if (!listing["numPrefix"]) {
        for (const auto& [prefix, entries] : listing.at("routes").members())
            count += has_live_path(entries);
        return count;
    }
    // EVPN nests its prefixes under route distinguishers.
    for (const auto& [distinguisher, prefixes] : listing.members())
        if (prefixes.is_object())
            for (const auto& [prefix, entry] : prefixes.members())
                count += prefix != "rd" && has_live_path(entry.at("paths"));
    return count;
}

} // namespace netdryrun::platform::frr::parse

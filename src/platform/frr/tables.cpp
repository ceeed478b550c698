#include "netdryrun/platform/frr/tables.hpp"

#include "netdryrun/platform/frr/parse.hpp"

namespace netdryrun::platform {
namespace {

net::Prefix prefix_of(const std::string& key) {
    const auto prefix = net::Prefix::parse(key);
    if (!prefix)
        not_understood(key);
    return *prefix;
}

// vrf red id 5 table 10
Strings active_vrfs(const Reply& listing) {
    Strings names{std::string(net::default_vrf)};
    for (const auto line : lines(listing.output)) {
        const auto parts = words(line);
        if (parts.empty() || line.starts_with("netns-based"))
            continue;
        if (parts.size() < 3 || parts[0] != "vrf" || !is_plain_name(parts[1], "-_."))
            throw Unready("{}", listing.complaint());
        if (parts[2] != "inactive" && !is_in(parts[1], names))
            names.emplace_back(parts[1]);
    }
    return names;
}

void add_paths(Json listing, net::Table& table) {
    if (frr_json::has_no_instance(listing))
        return;
    for (const auto& [key, entry] : listing.at("routes").members()) {
        // FRR 8 lists the prefix's own header among its paths.
        auto entries = entry.is_object() ? entry.at("paths").items() : entry.items();
        std::erase_if(entries, [](Json item) { return item["prefix"] && !item["aspath"]; });
        for (auto& path : frr_json::paths(entries)) {
            path.local_pref = path.local_pref ? path.local_pref : listing.at("defaultLocPrf").number();
            table[prefix_of(key)].paths.push_back(std::move(path));
        }
    }
}

// False while a reply is awaited.
bool read_table(const std::string& vrf, bool has_bgp, Dialogue& dialogue, net::Table& table) {
    bool is_complete = true;
    for (const auto& [routes, paths] : {std::pair{"ip", "ipv4"}, {"ipv6", "ipv6"}}) {
        const auto scope = frr_json::scope(vrf);
        const auto* route_reply =
            dialogue.ask(Command::vtysh(fmt::format("show {} route{} json", routes, scope)));
        const auto* path_reply =
            has_bgp
                ? dialogue.ask(Command::vtysh(fmt::format("show bgp{} {} unicast json detail", scope, paths)))
                : nullptr;
        is_complete &= route_reply && (path_reply || !has_bgp);
        if (!is_complete)
            continue;
        for (const auto& [key, entries] : Json::of(*route_reply).members())
            table[prefix_of(key)].routes = frr_json::routes(entries);
        if (path_reply)
            add_paths(Json::of(*path_reply), table);
    }
    return is_complete;
}

} // namespace

Pending<net::Snapshot> read_frr_snapshot(const Strings& daemons, Dialogue& dialogue) {
    const bool has_bgp = is_in("bgpd", daemons);
    const auto* vrfs = dialogue.ask(Command::vtysh("show vrf"));
    const auto* sessions = has_bgp ? dialogue.ask(frr_json::all_sessions_command()) : nullptr;
    auto igp = read_frr_igp(daemons, dialogue);
    if (!vrfs || !igp || (has_bgp && !sessions))
        return std::nullopt;

    net::Snapshot snapshot{.igp = std::move(*igp)};
    bool is_complete = true;
    for (const auto& vrf : active_vrfs(*vrfs))
        is_complete &= read_table(vrf, has_bgp, dialogue, snapshot.vrfs[vrf]);
    if (!is_complete)
        return std::nullopt;
    if (sessions)
        snapshot.sessions = frr_json::sessions_of_all_vrfs(Json::of(*sessions));
    for (const auto& session : snapshot.sessions) {
        if (session.established() && !snapshot.vrfs.contains(session.vrf))
            snapshot.unread.insert("view-" + session.vrf);
        for (const auto& [name, family] : session.families)
            if (family.negotiated && !is_one_of(name, {"ipv4-unicast", "ipv6-unicast"}))
                snapshot.unread.insert(name);
    }
    return snapshot;
}

Pending<std::set<net::Prefix>> read_frr_advertised(const net::Session& session, Dialogue& dialogue) {
    constexpr std::uint64_t weight_of_own_paths = 32'768;
    std::set<net::Prefix> prefixes;
    for (const std::string family : {"ipv4", "ipv6"}) {
        if (!session.family(family + "-unicast").negotiated)
            continue;
        const auto* reply = dialogue.ask(Command::vtysh(fmt::format(
            "show bgp {} unicast neighbors {} advertised-routes json", family, session.neighbor)));
        if (!reply)
            return std::nullopt;
        for (const auto& [key, entry] : Json::of(*reply)["advertisedRoutes"].members())
            if (entry["weight"].number() == weight_of_own_paths)
                prefixes.insert(prefix_of(key));
    }
    return prefixes;
}

Command frr_configuration(const Strings& statements) {
    Command command{{"vtysh", "-c", "configure"}};
    for (const auto& statement : statements)
        command.argv.insert(command.argv.end(), {"-c", statement});
    return command;
}

} // namespace netdryrun::platform

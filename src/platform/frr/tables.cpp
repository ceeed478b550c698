#include "netdryrun/platform/frr/tables.hpp"

#include "netdryrun/platform/frr/parse.hpp"
#include "netdryrun/platform/frr/vtysh.hpp"

namespace netdryrun::platform::frr {
namespace {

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
    if (parse::has_no_instance(listing))
        return;
    for (const auto& [key, entry] : listing.at("routes").members()) {
        // FRR 8 lists the prefix's own header among its paths.
        auto entries = entry.is_object() ? entry.at("paths").items() : entry.items();
        std::erase_if(entries, [](Json item) { return item["prefix"] && !item["aspath"]; });
        for (auto& path : parse::paths(entries)) {
            path.local_pref = path.local_pref ? path.local_pref : listing.at("defaultLocPrf").number();
            table[parse::prefix_of(key)].paths.push_back(std::move(path));
        }
    }
}

// False while a reply is awaited.
bool read_table(const std::string& vrf, bool has_bgp, Dialogue& dialogue, net::Table& table) {
    bool is_complete = true;
    for (const auto& [routes, paths] : {std::pair{"ip", "ipv4"}, {"ipv6", "ipv6"}}) {
        const auto in_vrf = scope(vrf);
        const auto* route_reply = dialogue.ask(vtysh(fmt::format("show {} route{} json", routes, in_vrf)));
        const auto* path_reply =
            has_bgp ? dialogue.ask(vtysh(fmt::format("show bgp{} {} unicast json detail", in_vrf, paths)))
                    : nullptr;
        is_complete &= route_reply && (path_reply || !has_bgp);
        if (!is_complete)
            continue;
        for (const auto& [key, entries] : Json::of(*route_reply).members())
            table[parse::prefix_of(key)].routes = parse::routes(entries);
        if (path_reply)
            add_paths(Json::of(*path_reply), table);
    }
    return is_complete;
}

} // namespace

bool read_tables(Dialogue& dialogue, net::NodeState& state) {
    const bool has_bgp = is_in("bgpd", dialogue.facts().daemons);
    const auto* vrfs = dialogue.ask(vtysh("show vrf"));
    const auto* sessions = has_bgp ? dialogue.ask(all_sessions_command()) : nullptr;
    if (!vrfs || (has_bgp && !sessions))
        return false;

    state.vrfs.clear();
    bool is_complete = true;
    for (const auto& vrf : active_vrfs(*vrfs))
        is_complete &= read_table(vrf, has_bgp, dialogue, state.vrfs[vrf]);
    if (!is_complete || !sessions)
        return is_complete;

    for (const auto& session : parse::sessions_of_all_vrfs(Json::of(*sessions))) {
        if (session.established() && !state.vrfs.contains(session.vrf))
            state.unread_tables.insert("view-" + session.vrf);
        for (const auto& [name, family] : session.families)
            if (family.negotiated && !is_one_of(name, {"ipv4-unicast", "ipv6-unicast"}))
                state.unread_tables.insert(name);
    }
    return true;
}

} // namespace netdryrun::platform::frr

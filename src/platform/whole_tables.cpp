#include "netdryrun/platform/whole_tables.hpp"

#include "netdryrun/base/sha256.hpp"

namespace netdryrun::platform {

void add_routes(net::Table& table, const net::Prefix& prefix, const net::Routes& routes) {
    auto state = or_empty(table, prefix);
    state.routes.insert(state.routes.end(), routes.begin(), routes.end());
    table.assign(prefix, std::move(state));
}

void add_paths(net::Table& table, const net::Prefix& prefix, const net::Paths& paths) {
    auto state = or_empty(table, prefix);
    state.paths.insert(state.paths.end(), paths.begin(), paths.end());
    table.assign(prefix, std::move(state));
}

void add_paths(VrfTables& tables, const VrfTables& more) {
    for (const auto& [vrf, table] : more)
        for (const auto& [prefix, state] : table)
            add_paths(tables[vrf], prefix, state.paths);
}

std::string version_of_routes(const VrfTables& tables) {
    std::string text;
    for (const auto& [vrf, table] : tables)
        for (const auto& [prefix, state] : table)
            for (const auto& route : state.routes) {
                text += fmt::format("\n{} {} {} {}", vrf, prefix.str(), route.protocol, route.active());
                for (const auto& hop : route.next_hops)
                    text += " " + hop.str();
            }
    return sha256(text);
}

std::set<net::Prefix> prefixes_from(const net::Session& session, const std::string& family,
                                    const net::Table& table) {
    std::set<net::Prefix> prefixes;
    std::uint64_t paths = 0;
    for (const auto& [prefix, state] : table) {
        for (const auto& path : state.paths) {
            if (path.from != session.neighbor || net::unicast_family(prefix.is_v6()) != family)
                continue;
            ++paths;
            if (!path.stale)
                prefixes.insert(prefix);
        }
    }
    if (const auto accepted = session.family(family).accepted; paths < accepted)
        throw Unready("it counted {} from {}, and then listed {}", counted(accepted, "path"),
                      session.neighbor, paths);
    return prefixes;
}

bool count_prefixes(net::Session& session, const std::string& family,
                    const std::function<Pending<std::set<net::Prefix>>()>& list) {
    auto& counters = session.families[family];
    counters.prefixes = counters.accepted;
    // The counter counts paths under add-path, and stale paths until End-of-RIB sweeps them away.
    if (counters.accepted == 0 || (!counters.add_path && !counters.awaits_end_of_rib))
        return true;
    if (family == "evpn")
        throw Unready(
            "this router's EVPN prefixes cannot be counted while add-path is on, or before End-of-RIB");
    const auto prefixes = list();
    if (prefixes)
        counters.prefixes = prefixes->size();
    return prefixes.has_value();
}

std::set<net::Prefix> confirm_advertised(const net::SessionFamily& family, std::set<net::Prefix> listed) {
    if (listed.empty() && family.sent > 0)
        throw Unready("it counted {}, and then listed none", counted(family.sent, "advertised path"));
    return listed;
}

std::set<std::string> other_families(const net::Sessions& sessions) {
    std::set<std::string> names;
    for (const auto& session : sessions)
        for (const auto& [name, family] : session.families)
            if (family.negotiated && !net::is_unicast(name))
                names.insert(name);
    return names;
}

} // namespace netdryrun::platform

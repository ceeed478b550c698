#include "netdryrun/platform/frr/route_lookup.hpp"

#include "netdryrun/platform/frr/parse.hpp"
#include "netdryrun/platform/frr/vtysh.hpp"
#include "netdryrun/platform/linux/kernel_routes.hpp"

#include <boost/json/parse.hpp>

namespace netdryrun::platform::frr {
namespace {

using linux_host::KernelTable;
constexpr auto shared = Dialogue::Role::overview;

// For a single lookup, asking for the table's size saves nothing.
constexpr std::size_t fewest_for_a_listing = 2;
// A command costs a router about as much as listing this many routes: in vtysh, and with a new `ip`.
constexpr std::uint64_t listed_per_command = 10, kernel_listed_per_command = 500;
// These keep a listing well within the limit on a command's output.
constexpr std::uint64_t longest_listing = 10'000, longest_kernel_listing = 30'000;

// All routers' listings are held at once, so none keeps its parsed document.
template <class Digest, class Make>
const Digest& digest_of(const Reply& reply, const Make& make) {
    return reply.digest<Digest>([&] {
        auto digest = make();
        reply.parsed.reset();
        return digest;
    });
}

struct RouteListing {
    std::map<net::Prefix, std::string> entries; ///< As JSON.
    bool is_plain = true; ///< A route that depends on the source is listed under its source's prefix.

    net::Routes routes_to(const net::Prefix& prefix) const {
        return entries.contains(prefix) ? parse::routes(Json(boost::json::parse(entries.at(prefix))))
                                        : net::Routes();
    }
};

const RouteListing& route_listing_in(const Reply& reply) {
    return digest_of<RouteListing>(reply, [&] {
        RouteListing listing;
        for (const auto& [key, entries] : Json::of(reply).members()) {
            listing.entries[parse::prefix_of(key)] = entries.str();
            for (const auto entry : entries.items())
                listing.is_plain &= !contains(entry["prefix"].text(), " from ");
        }
        return listing;
    });
}

const std::set<net::Prefix>& bgp_prefixes_in(const Reply& reply) {
    return digest_of<std::set<net::Prefix>>(reply, [&] {
        std::set<net::Prefix> prefixes;
        if (const auto listing = Json::of(reply); !parse::has_no_instance(listing))
            for (const auto& [key, paths] : listing.at("routes").members())
                prefixes.insert(parse::prefix_of(key));
        return prefixes;
    });
}

struct SessionTotals {
    bool may_hold_stale_paths = false;
    bool has_uncounted_paths = false;
    std::uint64_t paths = 0;
};

const SessionTotals& session_totals_in(const Reply& reply) {
    return digest_of<SessionTotals>(reply, [&] {
        SessionTotals totals;
        for (const auto& session : parse::sessions_of_all_vrfs(Json::of(reply))) {
            totals.may_hold_stale_paths |=
                session.drops > 0 && (!session.established() || session.awaits_end_of_rib());
            for (const auto& [name, family] : session.families) {
                totals.paths += family.accepted;
                totals.has_uncounted_paths |= contains(name, "labeled");
            }
        }
        return totals;
    });
}

} // namespace

// "vrf red id 5 table 10", or "vrf red id 5 netns /run/netns/red".
Pending<KernelTable> kernel_table_of(const std::string& vrf, Dialogue& dialogue) {
    if (vrf == net::default_vrf)
        return KernelTable{};
    const auto* reply = dialogue.ask(vtysh("show vrf"), shared);
    if (!reply)
        return std::nullopt;
    for (const auto line : lines(reply->output)) {
        const auto parts = words(line);
        if (parts.size() < 6 || parts[0] != "vrf" || parts[1] != vrf)
            continue;
        if (parts[4] == "netns")
            return KernelTable{.name_space = std::string(split(parts[5], '/').back())};
        if (const auto id = to_number<std::uint32_t>(parts[5]); id && parts[4] == "table")
            return KernelTable{.id = *id};
    }
    throw Unready("VRF {} has no table in the kernel", vrf);
}

Command route_command(const std::string& vrf, bool is_v6, const std::string& what) {
    return vtysh(fmt::format("show {} route{} {}json", is_v6 ? "ipv6" : "ip", scope(vrf),
                             what.empty() ? "" : what + " "));
}

Pending<RouteLookup> RouteLookup::plan(const net::RouteQuery& query, Dialogue& dialogue) {
    RouteLookup lookup(query, dialogue);
    if (query.lookups < fewest_for_a_listing)
        return lookup;
    const auto* summary = dialogue.ask(route_command(query.vrf, query.prefix.is_v6(), "summary"), shared);
    if (!summary)
        return std::nullopt;
    // For a table that it has yet to make, zebra prints nothing.
    if (!trim(summary->output).empty())
        lookup.table_size_ = Json::of(*summary)["routesTotal"].number();
    return lookup;
}

bool RouteLookup::is_worth_listing(std::uint64_t more_routes) const {
    return table_size_ &&
           *table_size_ + more_routes <= std::min(listed_per_command * query_.lookups, longest_listing);
}

Pending<net::Routes> RouteLookup::routes() {
    const auto& prefix = query_.prefix;
    if (is_worth_listing()) {
        const auto* reply = dialogue_.ask(route_command(query_.vrf, prefix.is_v6(), ""), shared);
        if (!reply)
            return std::nullopt;
        if (const auto& listing = route_listing_in(*reply); listing.is_plain) {
            dialogue_.cite(*reply, [&] {
                const auto& entries = or_empty(listing.entries, prefix);
                return entries.empty() ? "{}\n" : fmt::format("{{\"{}\":{}}}\n", prefix.str(), entries);
            });
            return listing.routes_to(prefix);
        }
    }
    const auto* reply = dialogue_.ask(route_command(query_.vrf, prefix.is_v6(), prefix.str()));
    if (!reply)
        return std::nullopt;
    return route_listing_in(*reply).routes_to(prefix);
}

// zebra goes by what the kernel tells it, and the kernel does not tell all: it silently drops the routes
// through an address that is removed, and keeps some that zebra takes to have gone with their link.
bool RouteLookup::confirm_in_kernel(net::Routes& routes) {
    const auto active = std::ranges::find_if(routes, &net::Route::active);
    const bool would_pass = query_.proves_absence
                                ? routes.empty() && net::protocol_matches(query_.protocol, "kernel")
                                : active != routes.end();
    if (!would_pass)
        return true;
    auto table = kernel_table_of(query_.vrf, dialogue_);
    if (!table)
        return false;
    if (table_size_ &&
        *table_size_ <= std::min(kernel_listed_per_command * query_.lookups, longest_kernel_listing))
        table->search = KernelTable::Search::dump;
    else if (table_size_ && !query_.proves_absence)
        table->search = KernelTable::Search::lookup;

    auto is_there = table->has_route(query_.prefix, dialogue_);
    if (is_there == false && !query_.proves_absence && is_one_of(active->protocol, {"connected", "local"}))
        is_there = table->is_local(query_.prefix, dialogue_);
    if (query_.proves_absence && is_there == true)
        routes.push_back({"kernel", std::string(unknown_to_zebra)});
    if (!query_.proves_absence && is_there == false)
        for (auto& route : routes)
            if (route.active())
                route.inactive_because = not_in_kernel;
    return is_there.has_value();
}

Pending<bool> RouteLookup::rules_out_paths() {
    if (!is_worth_listing() || !is_in("bgpd", dialogue_.facts().daemons))
        return false;
    const auto* sessions = dialogue_.ask(all_sessions_command(), shared);
    if (!sessions)
        return std::nullopt;
    if (const auto& totals = session_totals_in(*sessions);
        totals.has_uncounted_paths || !is_worth_listing(totals.paths))
        return false;
    const auto* reply = dialogue_.ask(vtysh(fmt::format("show bgp{} {} unicast json", scope(query_.vrf),
                                                        query_.prefix.is_v6() ? "ipv6" : "ipv4")),
                                      shared);
    if (!reply)
        return std::nullopt;
    if (bgp_prefixes_in(*reply).contains(query_.prefix))
        return false;
    dialogue_.cite(*reply, [] { return "{}\n"; });
    return true;
}

Pending<bool> RouteLookup::may_hold_stale_paths() {
    const auto* sessions = dialogue_.ask(all_sessions_command(), shared);
    return sessions ? Pending<bool>(session_totals_in(*sessions).may_hold_stale_paths) : std::nullopt;
}

} // namespace netdryrun::platform::frr

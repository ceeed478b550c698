#include "netdryrun/platform/frr/tables.hpp"

#include "netdryrun/platform/frr/aliases.hpp"
#include "netdryrun/platform/frr/parse.hpp"
#include "netdryrun/platform/frr/route_lookup.hpp"
#include "netdryrun/platform/frr/vtysh.hpp"
#include "netdryrun/platform/json_listing.hpp"
#include "netdryrun/platform/whole_tables.hpp"

#include <span>

namespace netdryrun::platform::frr {
namespace {

// FRR 8 prints nothing until it has built the whole answer, at some 20 us a route on an idle machine.
constexpr Seconds patience_per_route{0.001};
// Its zebra also takes 5 kB a route for that, so a larger route table is asked for in slices.
constexpr std::size_t smallest_slice = 20'000, usual_slice_count = 16;
constexpr std::size_t longest_whole_table = 128U << 10U, longest_whole_slice = 2U << 10U;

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

net::Paths listed_paths(Json entry, Json head, const Aliases& aliases) {
    // FRR 8 lists the prefix's own header among its paths.
    auto entries = entry.is_object() ? entry.at("paths").items() : entry.items();
    std::erase_if(entries, [](Json item) { return item["prefix"] && !item["aspath"]; });
    auto paths = parse::paths(entries);
    for (auto& path : paths) {
        path.local_pref = path.local_pref ? path.local_pref : head.at("defaultLocPrf").number();
        aliases.resolve(path);
    }
    return paths;
}

// Adds what to put after `show ip route` to get every route within `block` once, with at most `most` of the
// `known` prefixes at a time.
void add_slices(const net::Prefix& block, std::span<const net::Prefix> known, std::size_t most,
                Strings& slices) {
    if (known.size() <= most) {
        slices.push_back(fmt::format("{} longer-prefixes", block.str()));
        return;
    }
    slices.push_back(block.str());
    const net::Prefix lower(block.address(), block.length() + 1), upper = lower.next().value();
    const auto start = std::ranges::lower_bound(known, lower),
               middle = std::ranges::lower_bound(known, upper);
    add_slices(lower, {start, middle}, most, slices);
    add_slices(upper, {middle, known.end()}, most, slices);
}

// As `RouteLookup::confirm_in_kernel` does for one prefix. Connected routes follow from the addresses, and a
// default route that zebra does not know is a router advertisement's or the runtime's.
void confirm_in_kernel(net::Table& table, bool is_v6, std::vector<net::Prefix> in_kernel) {
    const auto should_be_there = [](const net::Route& route) {
        return route.active() && !is_one_of(route.protocol, {"connected", "local"});
    };
    std::ranges::sort(in_kernel);
    std::vector<net::Prefix> missing, unknown;
    auto next = in_kernel.begin();
    for (const auto& [prefix, state] : table) {
        if (prefix.is_v6() != is_v6 || state.routes.empty())
            continue;
        for (; next != in_kernel.end() && *next < prefix; ++next)
            unknown.push_back(*next);
        const auto match =
            std::exchange(next, std::find_if(next, in_kernel.end(), std::bind_front(std::less(), prefix)));
        if (match == next && std::ranges::any_of(state.routes, should_be_there))
            missing.push_back(prefix);
    }
    unknown.insert(unknown.end(), next, in_kernel.end());

    for (const auto& prefix : missing) {
        auto state = table.at(prefix);
        std::ranges::find_if(state.routes, should_be_there)->inactive_because = not_in_kernel;
        table.assign(prefix, std::move(state));
    }
    for (const auto& prefix : unknown)
        if (prefix.length() > 0)
            table.assign(prefix,
                         {{{"kernel", std::string(unknown_to_zebra)}}, or_empty(table, prefix).paths});
}

/// Reads one address family of one VRF into its table. Those that give a bool are false while they wait.
class FamilyReader {
public:
    FamilyReader(std::string vrf, bool is_v6, net::Table& table, const net::Sessions& sessions)
        : vrf_(std::move(vrf)), family_(is_v6 ? "ipv6" : "ipv4"), is_v6_(is_v6), table_(table) {
        for (const auto& session : sessions) {
            const auto family = session.family(family_ + "-unicast");
            if (session.vrf != vrf_)
                continue;
            paths_ += family.accepted;
            if (!family.add_path)
                most_from_one_neighbor_ = std::max(most_from_one_neighbor_, family.accepted);
        }
    }

    bool measure(Dialogue& dialogue) {
        const auto* summary = dialogue.ask(route_command(vrf_, is_v6_, "summary"), Dialogue::Role::overview);
        // For a table that it has yet to make, zebra prints nothing.
        if (summary && !trim(summary->output).empty())
            routes_ = *Json::of(*summary).at("routesTotal").number();
        return summary != nullptr;
    }

    /// Empty unless it is too large to read.
    std::string excess() const {
        const auto size = std::max(routes_, most_from_one_neighbor_);
        return size <= net::most_table_routes
                   ? ""
                   : fmt::format("it has {} {} routes{}, and the limit is {}", size, is_v6_ ? "IPv6" : "IPv4",
                                 net::in_vrf(vrf_), net::most_table_routes);
    }

    /// `aliases` are null if the router runs no BGP.
    bool read(Dialogue& dialogue, const Aliases* aliases) {
        const bool has_paths = !aliases || dialogue.ask(list_paths(*aliases));
        if (routes_ <= smallest_slice)
            return dialogue.ask(list_routes("")) && has_paths;
        return has_paths && read_slices(dialogue);
    }

    bool read_kernel(Dialogue& dialogue) {
        const auto kernel = kernel_table_of(vrf_, dialogue);
        if (!kernel || !dialogue.ask(kernel->list_whole(is_v6_, in_kernel_)))
            return false;
        if (!std::exchange(is_confirmed_, true))
            confirm_in_kernel(table_, is_v6_, std::move(in_kernel_));
        return true;
    }

private:
    bool read_slices(Dialogue& dialogue) {
        // The BGP table only shows where to cut: the slices cover all addresses.
        if (slices_.empty()) {
            std::vector<net::Prefix> known;
            for (const auto& [prefix, state] : table_)
                if (prefix.is_v6() == is_v6_)
                    known.push_back(prefix);
            add_slices({{.is_v6 = is_v6_}, 0}, known,
                       std::max(smallest_slice, known.size() / usual_slice_count), slices_);
        }
        bool has_all = true;
        for (const auto& slice : slices_)
            has_all &= dialogue.ask(list_routes(slice)) != nullptr;
        if (has_all && routes_read_ != routes_)
            throw Unready("it counted {} routes{}, and then listed {}", routes_, net::in_vrf(vrf_),
                          routes_read_);
        return has_all;
    }

    Command list_routes(const std::string& slice) {
        const auto on_entry = [this](const std::string& key, Json entries, Json /*head*/) {
            const auto prefix = parse::prefix_of(key);
            table_.assign(prefix, {parse::routes(entries), or_empty(table_, prefix).paths});
            routes_read_ += entries.items().size();
        };
        return as_listing(route_command(vrf_, is_v6_, slice),
                          {.on_entry = on_entry,
                           .longest_whole = slice.empty() ? longest_whole_table : longest_whole_slice});
    }

    Command list_paths(const Aliases& aliases) {
        const auto on_entry = [this, aliases](const std::string& key, Json entry, Json head) {
            const auto prefix = parse::prefix_of(key);
            table_.assign(prefix, {or_empty(table_, prefix).routes, listed_paths(entry, head, aliases)});
        };
        const auto on_end = [](Json head) {
            if (!parse::has_no_instance(head))
                head.at("routes");
        };
        return as_listing(vtysh(fmt::format("show bgp{} {} unicast json detail", scope(vrf_), family_)),
                          {.member = "routes",
                           .on_entry = on_entry,
                           .on_end = on_end,
                           .longest_whole = longest_whole_table});
    }

    Command as_listing(Command command, JsonListing::Terms terms) const {
        terms.most_entries = net::most_table_routes;
        command.intake = std::make_shared<JsonListing>(std::move(terms));
        command.patience = patience_per_route * static_cast<double>(std::max(routes_, paths_));
        return command;
    }

    std::string vrf_, family_;
    bool is_v6_;
    net::Table& table_;
    std::uint64_t routes_ = 0, paths_ = 0, most_from_one_neighbor_ = 0; // As the router counts them.
    std::uint64_t routes_read_ = 0;
    Strings slices_;
    std::vector<net::Prefix> in_kernel_;
    bool is_confirmed_ = false;
};

/// Tables while they are read. Nobody sees them until all are whole.
struct DraftTables {
    std::map<std::string, net::Table> vrfs;
    std::vector<FamilyReader> families;
    net::Sessions sessions;
};

std::set<std::string> unread_tables(const net::Sessions& sessions, const net::NodeState& state) {
    auto unread = other_families(sessions);
    for (const auto& session : sessions)
        if (session.established() && !state.vrfs.contains(session.vrf))
            unread.insert("view-" + session.vrf);
    return unread;
}

} // namespace

bool read_tables(Dialogue& dialogue, net::NodeState& state) {
    const bool has_bgp = is_in("bgpd", dialogue.facts().daemons);
    const auto* vrfs = dialogue.ask(vtysh("show vrf"));
    const auto* sessions = has_bgp ? dialogue.ask(all_sessions_command()) : nullptr;
    const auto aliases = has_bgp ? Aliases::read(dialogue) : std::nullopt;
    if (!vrfs || (has_bgp && (!sessions || !aliases)))
        return false;

    auto& draft = dialogue.notes<DraftTables>();
    if (draft.families.empty()) {
        if (sessions)
            draft.sessions = parse::sessions_of_all_vrfs(Json::of(*sessions));
        for (const auto& vrf : active_vrfs(*vrfs))
            for (const bool is_v6 : {false, true})
                draft.families.emplace_back(vrf, is_v6, draft.vrfs[vrf], draft.sessions);
    }

    // Each family asks, so that their commands go together.
    const auto all_have = [&](const auto& step) {
        return std::ranges::count_if(draft.families, step) == std::ssize(draft.families);
    };
    if (!all_have([&](FamilyReader& family) { return family.measure(dialogue); }))
        return false;
    for (const auto& family : draft.families)
        if (state.too_large = family.excess(); !state.too_large.empty())
            return true;
    if (!all_have(
            [&](FamilyReader& family) { return family.read(dialogue, aliases ? &*aliases : nullptr); }) ||
        !all_have([&](FamilyReader& family) { return family.read_kernel(dialogue); }))
        return false;

    state.vrfs = std::move(draft.vrfs);
    state.unread_tables = unread_tables(draft.sessions, state);
    return true;
}

} // namespace netdryrun::platform::frr

#include "netdryrun/platform/linux/kernel_routing.hpp"

#include "netdryrun/platform/json.hpp"
#include "netdryrun/platform/linux/line_listing.hpp"

#include <span>

namespace netdryrun::platform::linux_host {
namespace {

using RouteWords = std::span<const std::string_view>;

RouteWords after_keyword(RouteWords parts, std::string_view keyword) {
    const auto found = std::ranges::find(parts, keyword);
    return found == parts.end() ? RouteWords() : RouteWords(found + 1, parts.end());
}

std::string value_of(RouteWords parts, std::string_view keyword) {
    const auto rest = after_keyword(parts, keyword);
    return rest.empty() ? "" : std::string(rest.front());
}

// "via 10.0.0.1 dev eth1", "via inet6 fe80::1 dev eth1" or "dev eth1"
net::NextHop hop_in(RouteWords parts) {
    const auto via = value_of(parts, "via");
    return {net::Address::parse(via.starts_with("inet") ? value_of(parts, via) : via),
            value_of(parts, "dev")};
}

/// Reads `ip route show table all`.
class AllTablesListing final : public LineListing {
public:
    AllTablesListing(bool is_v6, net::KernelRouting& routing) : is_v6_(is_v6), routing_(routing) {}

private:
    void read_end() override { close_route(); }

    // A route is whole only when no more of its next hops follow.
    void close_route() {
        const auto open = std::exchange(open_, std::nullopt);
        if (!open || (open->route.next_hops.empty() && open->has_dead_hop))
            return;
        auto& table = routing_.tables[open->table];
        auto state = or_empty(table, open->prefix);
        const bool has_better = std::ranges::any_of(state.routes, &net::Route::active);
        auto& route = state.routes.emplace_back(open->route);
        std::ranges::sort(route.next_hops);
        if (has_better && route.active())
            route.inactive_because = "not selected";
        std::stable_partition(state.routes.begin(), state.routes.end(),
                              [](const auto& route) { return route.active(); });
        table.assign(open->prefix, std::move(state));
        if (table.size() > 2 * net::most_table_routes)
            refuse_too_many_routes();
    }

    struct OpenRoute {
        std::string table;
        net::Prefix prefix;
        net::Route route;
        bool has_dead_hop = false;
    };

    void read_row(std::string_view line) override {
        const auto parts = words(line);
        if (parts.empty())
            not_understood(line);
        if (is_one_of(parts[0], {"nexthop", "cache"}))
            return add_hop(parts);
        close_route();
        if (is_one_of(parts[0], {"broadcast", "multicast", "anycast"}) || is_in("expires", parts) ||
            value_of(parts, "proto") == "ra" || value_of(parts, "table") == "unspec")
            return;

        const bool discards = is_one_of(parts[0], {"blackhole", "unreachable", "prohibit"});
        const bool is_special = is_one_of(parts[0], {"local", "throw"});
        const auto destination = discards || is_special ? value_of(parts, parts[0]) : std::string(parts[0]);
        const auto prefix =
            destination == "default" ? net::Prefix({.is_v6 = is_v6_}, 0) : net::Prefix::parse(destination);
        if (!prefix || prefix->is_v6() != is_v6_)
            not_understood(line);
        const auto table = value_of(parts, "table"), source = value_of(parts, "from");
        open_ = {
            table.empty() ? net::KernelRouting::main : table,
            *prefix,
            {std::string(is_special ? parts[0] : "kernel"), source.empty() ? "" : "only from " + source}};
        using enum net::NextHop::Action;
        if (discards)
            open_->route.next_hops.push_back({.action = parts[0] == "blackhole" ? blackhole : reject});
        else
            add_hop(parts);
    }

    void add_hop(RouteWords parts) {
        if (!open_ || !is_in("dev", parts))
            return;
        if (is_in("linkdown", parts) || is_in("dead", parts))
            open_->has_dead_hop = true;
        else
            open_->route.next_hops.push_back(hop_in(parts));
    }

    bool is_v6_;
    net::KernelRouting& routing_;
    std::optional<OpenRoute> open_;
};

// `ip` takes these names from a file that some images lack.
std::string_view ip_protocol_name(std::string_view word) {
    static const std::map<std::string_view, std::string_view> names{
        {"ipproto-1", "icmp"},  {"ipproto-2", "igmp"},   {"ipproto-6", "tcp"},   {"ipproto-17", "udp"},
        {"ipproto-47", "gre"},  {"ipproto-50", "esp"},   {"ipproto-51", "ah"},   {"ipproto-58", "ipv6-icmp"},
        {"ipproto-89", "ospf"}, {"ipproto-112", "vrrp"}, {"ipproto-132", "sctp"}};
    return names.contains(word) ? names.at(word) : word;
}

// "32765:  from 10.0.0.0/8 iif eth1 lookup 100"
net::RoutingRule parse_rule(std::string_view line, bool is_v6) {
    auto parts = words(line);
    if (parts.size() < 2 || !parts[0].ends_with(':'))
        not_understood(line);
    parts.erase(parts.begin());
    std::ranges::transform(parts, parts.begin(), ip_protocol_name);
    net::RoutingRule rule{is_v6,
                          fmt::format("{}", fmt::join(parts, " ")),
                          net::Prefix::parse(value_of(parts, "from")),
                          net::Prefix::parse(value_of(parts, "to")),
                          value_of(parts, "iif"),
                          value_of(parts, "lookup")};
    for (std::size_t i = 0; i < parts.size(); ++i) {
        if (is_one_of(parts[i], {"from", "to", "iif", "lookup", "proto"}))
            ++i;
        else if (!is_one_of(parts[i], {"blackhole", "unreachable", "prohibit"}))
            rule.is_opaque = true;
    }
    return rule;
}

Command show_main_table(bool is_v6) {
    return {{"ip", is_v6 ? "-6" : "-4", "route", "show", "table", "main"}};
}

/// The tables while they are read.
struct DraftRouting {
    net::KernelRouting routing;
    std::map<bool, std::shared_ptr<AllTablesListing>> listings; ///< By whether it is IPv6.
};

} // namespace

Pending<net::KernelRouting> read_kernel_routing(Dialogue& dialogue) {
    auto& [routing, listings] = dialogue.notes<DraftRouting>();
    const auto family = [](bool is_v6) { return is_v6 ? "-6" : "-4"; };
    for (const bool is_v6 : {false, true}) {
        if (!listings[is_v6])
            listings[is_v6] = std::make_shared<AllTablesListing>(is_v6, routing);
        dialogue.ask(
            LineListing::command({{"ip", family(is_v6), "route", "show", "table", "all"}}, listings[is_v6]));
    }
    // A kernel without policy routing for a family lists no rules for it.
    const auto *v4_rules = dialogue.ask({{"ip", "-4", "rule"}}),
               *v6_rules = dialogue.ask({{"ip", "-6", "rule"}});
    if (!dialogue.wanted().empty())
        return std::nullopt;
    for (const bool is_v6 : {false, true})
        for (const auto line : lines((is_v6 ? v6_rules : v4_rules)->output))
            routing.rules.push_back(parse_rule(line, is_v6));
    return std::move(routing);
}

Command list_main_table(bool is_v6, net::KernelRouting& routing) {
    return LineListing::command(show_main_table(is_v6), std::make_shared<AllTablesListing>(is_v6, routing));
}

Pending<net::Routes> read_main_routes(const net::Prefix& prefix, bool shares_listing, Dialogue& dialogue) {
    auto command = show_main_table(prefix.is_v6());
    if (!shares_listing)
        command.argv.insert(command.argv.end(), {"exact", prefix.str()});
    const auto* reply =
        dialogue.ask(command, shares_listing ? Dialogue::Role::overview : Dialogue::Role::evidence);
    if (!reply)
        return std::nullopt;
    const auto& table = reply->digest<net::Table>([&] {
        net::KernelRouting routing;
        AllTablesListing listing(prefix.is_v6(), routing);
        listing.close({{0, fmt::format("{}{}status {}\n", reply->output, reply->errors, reply->status)}});
        if (!listing.complaint().empty())
            throw Unready("cannot list the kernel's routes: {}", listing.complaint());
        return std::move(routing.tables[net::KernelRouting::main]);
    });
    return or_empty(table, prefix).routes;
}

} // namespace netdryrun::platform::linux_host

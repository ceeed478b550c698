#include "netdryrun/platform/frr/files.hpp"
#include "netdryrun/platform/frr/parse.hpp"
#include "netdryrun/platform/linux/tools.hpp"
#include "netdryrun/platform/platform.hpp"

namespace netdryrun::platform {
namespace {

using frr_json::all_sessions_command;
using frr_json::scope;

class FrrReader {
public:
    explicit FrrReader(Dialogue& dialogue) : dialogue_(dialogue) {}

    Pending<net::Sessions> operator()(const net::SessionQuery& query) {
        // FRR would pick one of several neighbors that share a link-local address, so look at them all.
        const auto address = net::Address::parse(query.neighbor);
        const auto which = address && address->is_link_local() ? "" : " " + query.neighbor;
        const auto* reply = show("bgp{} neighbors{} json", scope(query.vrf), which);
        if (!reply)
            return std::nullopt;
        const auto neighbors = Json::of(*reply);
        if (neighbors.is_empty_object() && !vrf_exists(query.vrf))
            return std::nullopt;
        auto sessions = frr_json::sessions(neighbors, query.vrf);
        std::erase_if(sessions, [&](const auto& session) { return !net::is_named(session, query.neighbor); });
        return sessions;
    }

    Pending<net::Sessions> operator()(const net::AllSessionsQuery& /*query*/) {
        const auto* reply = dialogue_.ask(all_sessions_command());
        return reply ? std::optional(frr_json::sessions_of_all_vrfs(Json::of(*reply))) : std::nullopt;
    }

    Pending<net::PrefixCount> operator()(const net::PrefixCountQuery& query) {
        auto sessions = (*this)(query.session);
        if (!sessions)
            return std::nullopt;
        net::PrefixCount count{std::move(*sessions)};
        if (!count.is_countable())
            return count;
        const auto& session = count.sessions[0];
        const auto family = session.family(query.family);
        count.accepted = family.accepted;
        // The counter counts paths under add-path, and stale paths until End-of-RIB sweeps them away.
        if (family.accepted > 0 && (family.add_path || family.awaits_end_of_rib)) {
            const auto words = query.family == "evpn" ? "l2vpn evpn" : replace_all(query.family, "-", " ");
            const auto* listing =
                show("bgp{} {} neighbors {} routes json", scope(session.vrf), words, session.neighbor);
            if (!listing)
                return std::nullopt;
            count.accepted = frr_json::live_prefixes(Json::of(*listing));
        }
        return count;
    }

    Pending<net::Routes> operator()(const net::RouteQuery& query) {
        const auto* table = show_route(query.vrf, query.prefix);
        const auto need = query.involves_bgp() ? bgp_table_need(query, table) : false;
        if (!table || !need)
            return std::nullopt;
        auto routes = routes_for(query.prefix, *table);
        if (!*need)
            return routes;
        const auto paths =
            query.protocol.empty() ? paths_unless_bgp_is_off(query) : paths_for(query.vrf, query.prefix);
        if (!paths)
            return std::nullopt;
        net::reconcile(routes, *paths);
        return routes;
    }

    Pending<net::Paths> operator()(const net::PathQuery& query) {
        auto paths = paths_for(query.vrf, query.prefix);
        if (!paths || (paths->empty() && !vrf_exists(query.vrf)))
            return std::nullopt;
        const auto best = std::ranges::find_if(*paths, &net::Path::best);
        if (!query.with_attributes || best == paths->end() || best->local_pref)
            return paths;
        // A path without a local preference takes the router's default, which heads any listing.
        const auto* listing =
            show("bgp{} ipv4 unicast 255.255.255.255/32 longer-prefixes json", scope(query.vrf));
        if (!listing)
            return std::nullopt;
        best->local_pref = Json::of(*listing).at("defaultLocPrf").number();
        return paths;
    }

    Pending<net::PingResult> operator()(const net::PingQuery& query) { return read_ping(query, dialogue_); }

    Pending<net::Interfaces> operator()(const net::InterfacesQuery& /*query*/) {
        return read_interfaces(dialogue_);
    }

    Pending<std::string> operator()(const net::VersionQuery& /*query*/) {
        const auto* reply = show("version");
        if (!reply)
            return std::nullopt;
        const auto parts = words(reply->output);
        if (parts.size() < 2 || parts[0] != "FRRouting")
            throw Unready("{}", reply->complaint());
        return "FRR " + one_line(parts[1]);
    }

private:
    template <class... Args>
    const Reply* show(fmt::format_string<Args...> format, Args&&... args) {
        return dialogue_.ask(Command::vtysh("show " + fmt::format(format, std::forward<Args>(args)...)));
    }

    const Reply* show_route(const std::string& vrf, const net::Prefix& prefix) {
        return show("{} route{} {} json", prefix.is_v6() ? "ipv6" : "ip", scope(vrf), prefix.str());
    }

    // bgpd answers for a VRF that does not exist as for an empty one. A route lookup in zebra tells them
    // apart. False while the reply is awaited.
    bool vrf_exists(const std::string& vrf) {
        if (vrf == net::default_vrf)
            return true;
        const auto* reply = show_route(vrf, {});
        return reply && Json::of(*reply);
    }

    static net::Routes routes_for(const net::Prefix& prefix, const Reply& table) {
        net::Routes routes;
        for (const auto& [key, entries] : Json::of(table).members()) {
            const auto listed = net::Prefix::parse(key);
            if (!listed)
                not_understood(table.output);
            if (listed == prefix)
                routes = frr_json::routes(entries);
        }
        return routes;
    }

    // The BGP table proves absence, explains a missing route, and shows whether an installed one is stale.
    Pending<bool> bgp_table_need(const net::RouteQuery& query, const Reply* table) {
        if (query.proves_absence) {
            show_paths(query.vrf, query.prefix);
            return true;
        }
        // One look at the node's sessions spares every route check a second command.
        const auto* screen = dialogue_.ask(all_sessions_command(), Dialogue::Role::screen);
        if (!table || !screen)
            return std::nullopt;
        const auto routes = routes_for(query.prefix, *table);
        if (std::ranges::find(routes, "bgp", &net::Route::protocol) == routes.end())
            return !query.protocol.empty();
        return may_hold_stale_paths(*screen);
    }

    static bool may_hold_stale_paths(const Reply& screen) {
        if (!screen.finding)
            screen.finding =
                std::ranges::any_of(frr_json::sessions_of_all_vrfs(Json::of(screen)), [](auto& session) {
                    return session.drops > 0 && (!session.established() || session.awaits_end_of_rib());
                });
        return *screen.finding;
    }

    const Reply* show_paths(const std::string& vrf, const net::Prefix& prefix) {
        return show("bgp{} {} unicast {} json", scope(vrf), prefix.is_v6() ? "ipv6" : "ipv4", prefix.str());
    }

    Pending<net::Paths> paths_for(const std::string& vrf, const net::Prefix& prefix) {
        const auto* reply = show_paths(vrf, prefix);
        if (!reply)
            return std::nullopt;
        const auto entry = Json::of(*reply);
        if (frr_json::has_no_instance(entry))
            return net::Paths{};
        if (net::Prefix::parse(entry.at("prefix").text()) != prefix)
            not_understood("it is about another prefix");
        return frr_json::paths(entry.at("paths").items());
    }

    // A router that is not meant to run BGP has no BGP paths. One whose bgpd is merely gone is unready.
    Pending<net::Paths> paths_unless_bgp_is_off(const net::RouteQuery& query) {
        const auto* reply = show_paths(query.vrf, query.prefix);
        if (reply && contains(reply->complaint(), "bgpd is not running")) {
            const auto* file = dialogue_.ask({{"cat", std::string(topology::frr_daemons_file)}});
            if (!file)
                return std::nullopt;
            if (file->status == 0 && !topology::FrrDaemons(file->output).enabled("bgpd"))
                return net::Paths{};
        }
        return paths_for(query.vrf, query.prefix);
    }

    Dialogue& dialogue_;
};

} // namespace

const Driver frr{
    .name = "frr",
    .routes = true,
    .detects = [](const topology::Node& node) { return node.has_frr_image(); },
    .read = read_with<FrrReader>,
    .is_routing_daemon =
        [](std::string_view process) { return is_in(process, topology::frr_daemon_names()); },
};

} // namespace netdryrun::platform

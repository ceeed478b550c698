#include "netdryrun/platform/linux/tools.hpp"
#include "netdryrun/platform/platform.hpp"
#include "netdryrun/platform/srlinux/parse.hpp"

namespace netdryrun::platform {
namespace {

class SrLinuxReader {
public:
    explicit SrLinuxReader(Dialogue& dialogue) : dialogue_(dialogue) {}

    Pending<net::Sessions> operator()(const net::SessionQuery& query) {
        auto sessions = sessions_in(query.vrf);
        if (sessions)
            std::erase_if(*sessions,
                          [&](const auto& session) { return !net::is_named(session, query.neighbor); });
        return sessions;
    }

    Pending<net::Sessions> operator()(const net::AllSessionsQuery& /*query*/) {
        const auto* reply = info("/network-instance * protocols bgp neighbor *");
        if (!reply)
            return std::nullopt;
        net::Sessions sessions;
        const auto answer = Json::of(*reply);
        for (const auto instance :
             (answer.is_empty_object() ? Json() : answer.at("network-instance")).items())
            std::ranges::move(
                srlinux_json::sessions(instance["protocols"]["bgp"]["neighbor"], instance.at("name").text()),
                std::back_inserter(sessions));
        return sessions;
    }

    Pending<net::PrefixCount> operator()(const net::PrefixCountQuery& query) {
        auto sessions = (*this)(query.session);
        if (!sessions)
            return std::nullopt;
        net::PrefixCount count{std::move(*sessions)};
        if (!count.is_countable())
            return count;
        const auto family = count.sessions[0].family(query.family);
        count.accepted = family.accepted;
        if (count.accepted == 0 || (query.family == "evpn" && !family.add_path))
            return count;
        if (query.family == "evpn")
            throw Unready("EVPN prefixes cannot be counted on SR Linux while add-path is on");
        // The counters include looped and stale paths, and count paths under add-path.
        const auto rib = state(query.session.vrf, fmt::format("bgp-rib afi-safi {0} {0}", query.family),
                               {"bgp-rib", "afi-safi", query.family, "local-rib"});
        if (!rib)
            return std::nullopt;
        count.accepted = srlinux_json::accepted_prefixes(count.sessions[0], family, rib->at("route"));
        return count;
    }

    Pending<net::Routes> operator()(const net::RouteQuery& query) {
        const auto family = family_of(query.prefix);
        const auto rows = state(query.vrf,
                                fmt::format("route-table {} route {} id * route-type * route-owner * "
                                            "origin-network-instance *",
                                            family, query.prefix.str()),
                                {"route-table", family, "route"});
        // A BGP path that loses to another protocol is missing from the route table.
        const auto paths =
            query.involves_bgp() ? (*this)(net::PathQuery{query.vrf, query.prefix}) : net::Paths{};
        if (!rows || !paths)
            return std::nullopt;
        auto routes = srlinux_json::routes(*rows, query.prefix);
        net::reconcile(routes, *paths);
        return routes;
    }

    Pending<net::Paths> operator()(const net::PathQuery& query) {
        const auto family = family_of(query.prefix);
        const auto rows = state(query.vrf,
                                fmt::format("bgp-rib afi-safi {0} {0} local-rib route {1} neighbor * "
                                            "origin-protocol * path-id *",
                                            family, query.prefix.str()),
                                {"bgp-rib", "afi-safi", family, "local-rib", "route"});
        if (!rows)
            return std::nullopt;
        net::Paths paths;
        for (const auto row : rows->items()) {
            if (net::Prefix::parse(row.at("prefix").text()) != query.prefix ||
                !srlinux_json::is_accepted(row))
                continue;
            paths.push_back(srlinux_json::path(row));
            if (query.with_attributes && paths.back().best && !read_attributes(query.vrf, row, paths.back()))
                return std::nullopt;
        }
        return paths;
    }

    Pending<net::PingResult> operator()(net::PingQuery query) {
        if (query.vrf == "mgmt" && !query.management_interface.empty())
            throw Unready("ping was not sent, as it would leave by the management interface");
        query.management_interface.clear(); // Management has an instance of its own.
        auto result = ping_with({"ip", "netns", "exec", "srbase-" + query.vrf}, query, dialogue_);
        if (result && result->replies == 0 && !instance_is_up(query.vrf))
            return std::nullopt;
        return result;
    }

    Pending<net::Interfaces> operator()(const net::InterfacesQuery& /*query*/) {
        return read_interfaces(dialogue_);
    }

    Pending<std::string> operator()(const net::VersionQuery& /*query*/) {
        const auto* reply = info("/system information version");
        if (!reply)
            return std::nullopt;
        const auto answer = Json::of(*reply);
        return "SR Linux " +
               one_line((answer["system"] ? answer["system"]["information"] : answer).at("version").text());
    }

private:
    static std::string family_of(const net::Prefix& prefix) {
        return prefix.is_v6() ? "ipv6-unicast" : "ipv4-unicast";
    }

    const Reply* info(const std::string& path) {
        return dialogue_.ask({{"sr_cli", "--output-format", "json", "info from state " + path}});
    }

    const Reply* info(const std::string& instance, const std::string& path) {
        return info(fmt::format("/network-instance {} {}", instance, path));
    }

    // False while the reply is awaited.
    bool instance_is_up(const std::string& instance) {
        const auto* reply = info(instance, "oper-state");
        if (!reply)
            return false;
        const auto state = srlinux_json::descend(Json::of(*reply), {"oper-state"});
        if (!state)
            throw Unready("network-instance {} does not exist", instance);
        if (state.text() != "up")
            throw Unready("network-instance {} is {}", instance, one_line(state.text()));
        return true;
    }

    // A missing or disabled instance answers like an empty one, so an empty answer needs confirming.
    Pending<Json> state(const std::string& instance, const std::string& command, const Strings& path) {
        const auto* reply = info(instance, command);
        if (!reply)
            return std::nullopt;
        const auto part = srlinux_json::descend(Json::of(*reply), path);
        return part || instance_is_up(instance) ? std::optional(part) : std::nullopt;
    }

    Pending<net::Sessions> sessions_in(const std::string& instance) {
        const auto neighbors = state(instance, "protocols bgp neighbor *", {"protocols", "bgp", "neighbor"});
        return neighbors ? std::optional(srlinux_json::sessions(*neighbors, instance)) : std::nullopt;
    }

    // False while a reply is awaited.
    bool read_attributes(const std::string& instance, Json row, net::Path& path) {
        const auto* reply =
            info(instance, fmt::format("bgp-rib attr-sets attr-set {}", *row.at("attr-id").number()));
        if (!reply)
            return false;
        auto set = Json::of(*reply);
        if (set["network-instance"])
            for (const auto entry : srlinux_json::descend(set, {"bgp-rib", "attr-sets", "attr-set"}).items())
                set = entry;
        srlinux_json::read_attributes(set, path);
        if (path.local_pref || path.from.empty())
            return true;
        // An eBGP path without one takes its neighbor's local preference.
        const auto neighbors = state(instance, "protocols bgp neighbor *", {"protocols", "bgp", "neighbor"});
        for (const auto neighbor : neighbors.value_or(Json()).items())
            if (neighbor["peer-address"].text() == path.from)
                path.local_pref = neighbor["local-preference"].number();
        return neighbors.has_value();
    }

    Dialogue& dialogue_;
};

} // namespace

const Driver srlinux{
    .name = "srlinux",
    .routes = true,
    .detects =
        [](const topology::Node& node) {
            return is_one_of(node.kind, {"nokia_srlinux", "srl"});
        },
    .read = read_with<SrLinuxReader>,
    .is_routing_daemon =
        [](std::string_view process) {
            return is_one_of(process,
                             {"sr_bgp_mgr", "sr_fib_mgr", "sr_isis_mgr", "sr_ospf_mgr", "sr_net_inst_mgr"});
        },
};

} // namespace netdryrun::platform

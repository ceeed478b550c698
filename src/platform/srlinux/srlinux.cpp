#include "netdryrun/platform/srlinux/srlinux.hpp"

#include "netdryrun/platform/linux/linux.hpp"
#include "netdryrun/platform/srlinux/parse.hpp"

namespace netdryrun::platform::srlinux {
namespace {

class Reader : public linux_host::Reader {
public:
    using linux_host::Reader::Reader;
    using linux_host::Reader::operator();

    // It forwards without the kernel.
    bool operator()(const net::SizedPingQuery&) = delete;
    bool operator()(const net::ForwardingQuery&) = delete;
    bool operator()(const net::ListenQuery&) = delete;
    bool operator()(const net::ConnectQuery&) = delete;

    bool operator()(const net::SessionQuery& query) {
        if (!store(state_.sessions, sessions_in(query.vrf)))
            return false;
        std::erase_if(state_.sessions,
                      [&](const auto& session) { return !session.is_named(query.neighbor); });
        return true;
    }

    bool operator()(const net::ActivityQuery& /*query*/) {
        const auto* reply = info("/network-instance * protocols bgp neighbor *");
        if (!reply)
            return false;
        const auto answer = Json::of(*reply);
        for (const auto instance :
             (answer.is_empty_object() ? Json() : answer.at("network-instance")).items())
            std::ranges::move(
                parse::sessions(instance["protocols"]["bgp"]["neighbor"], instance.at("name").text()),
                std::back_inserter(state_.sessions));
        state_.has_all_sessions = true;
        return true;
    }

    bool operator()(const net::PrefixCountQuery& query) {
        if (!(*this)(query.session))
            return false;
        if (!net::is_countable(state_.sessions))
            return true;
        auto& session = state_.sessions.front();
        if (const auto labeled = replace_all(query.family, "-unicast", "-labeled-unicast");
            labeled != query.family && session.family(labeled).accepted > 0)
            throw Unready("prefixes that arrive as labeled unicast cannot be counted on SR Linux");
        auto& family = session.families[query.family];
        family.prefixes = family.accepted;
        if (family.accepted == 0 || (query.family == "evpn" && !family.add_path))
            return true;
        if (query.family == "evpn")
            throw Unready("EVPN prefixes cannot be counted on SR Linux while add-path is on");
        // The counters include looped and stale paths, and count paths under add-path.
        const auto rib = state(query.session.vrf, fmt::format("bgp-rib afi-safi {0} {0}", query.family),
                               {"bgp-rib", "afi-safi", query.family, "local-rib"});
        if (rib)
            family.prefixes = parse::accepted_prefixes(session, family, rib->at("route"));
        return rib.has_value();
    }

    bool operator()(const net::RouteQuery& query) {
        const auto family = family_of(query.prefix);
        const auto rows = state(query.vrf,
                                fmt::format("route-table {} route {} id * route-type * route-owner * "
                                            "origin-network-instance *",
                                            family, query.prefix.str()),
                                {"route-table", family, "route"});
        // A BGP path that loses to another protocol is missing from the route table.
        const auto paths = query.involves_bgp() ? paths_for({query.vrf, query.prefix}) : net::Paths{};
        if (!rows || !paths)
            return false;
        auto& routes = state_.vrfs[query.vrf][query.prefix].routes;
        routes = parse::routes(*rows, query.prefix);
        net::reconcile(routes, *paths);
        return true;
    }

    bool operator()(const net::PathQuery& query) {
        return store(state_.vrfs[query.vrf][query.prefix].paths, paths_for(query));
    }

    // Management has an instance of its own, so no other ping can leave by it.
    bool operator()(const net::PingQuery& query) {
        if (query.vrf == "mgmt" && !dialogue_.facts().management_interface.empty())
            throw Unready("ping was not sent, as it would leave by the management interface");
        const auto result =
            linux_host::ping_with({"ip", "netns", "exec", "srbase-" + query.vrf}, query, dialogue_);
        return result && (result->replies > 0 || instance_is_up(query.vrf)) && add(result);
    }

    bool operator()(const net::SoftwareQuery& /*query*/) {
        const auto* reply = info("/system information version");
        if (!reply)
            return false;
        const auto answer = Json::of(*reply);
        state_.software =
            "SR Linux " +
            one_line((answer["system"] ? answer["system"]["information"] : answer).at("version").text());
        return true;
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
        const auto state = parse::descend(Json::of(*reply), {"oper-state"});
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
        const auto part = parse::descend(Json::of(*reply), path);
        return part || instance_is_up(instance) ? std::optional(part) : std::nullopt;
    }

    Pending<net::Sessions> sessions_in(const std::string& instance) {
        const auto neighbors = state(instance, "protocols bgp neighbor *", {"protocols", "bgp", "neighbor"});
        return neighbors ? std::optional(parse::sessions(*neighbors, instance)) : std::nullopt;
    }

    Pending<net::Paths> paths_for(const net::PathQuery& query) {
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
            if (row.at("prefix").prefix() != query.prefix || !parse::is_accepted(row))
                continue;
            paths.push_back(parse::path(row));
            if (query.with_attributes && paths.back().best && !read_attributes(query.vrf, row, paths.back()))
                return std::nullopt;
        }
        return paths;
    }

    // False while a reply is awaited.
    bool read_attributes(const std::string& instance, Json row, net::Path& path) {
        const auto* reply =
            info(instance, fmt::format("bgp-rib attr-sets attr-set {}", *row.at("attr-id").number()));
        if (!reply)
            return false;
        auto set = Json::of(*reply);
        if (set["network-instance"])
            for (const auto entry : parse::descend(set, {"bgp-rib", "attr-sets", "attr-set"}).items())
                set = entry;
        parse::read_attributes(set, path);
        if (path.local_pref || path.from.empty())
            return true;
        // An eBGP path without one takes its neighbor's local preference.
        const auto neighbors = state(instance, "protocols bgp neighbor *", {"protocols", "bgp", "neighbor"});
        for (const auto neighbor : neighbors.value_or(Json()).items())
            if (neighbor["peer-address"].text() == path.from)
                path.local_pref = neighbor["local-preference"].number();
        return neighbors.has_value();
    }
};

class SrLinux final : public PlatformReadBy<Reader> {
public:
    std::string_view name() const override { return "srlinux"; }
    bool is_named_by(const Node& node) const override {
        return is_one_of(node.kind, {"nokia_srlinux", "srl"});
    }

    bool is_daemon(std::string_view process) const override {
        return is_one_of(process,
                         {"sr_bgp_mgr", "sr_fib_mgr", "sr_isis_mgr", "sr_ospf_mgr", "sr_net_inst_mgr"});
    }

    Strings protocols() const override {
        return {"bgp",
                "static",
                "connected",
                "local",
                "ospf",
                "ospf6",
                "isis",
                "aggregate",
                "arp-nd",
                "bgp-evpn",
                "bgp-evpn-ifl-host",
                "bgp-ipvpn",
                "bgp-label",
                "dhcp",
                "gribi",
                "linux",
                "ndk1",
                "ndk2"};
    }
};

} // namespace

const Platform& platform() {
    static const SrLinux srlinux;
    return srlinux;
}

} // namespace netdryrun::platform::srlinux

#include "netdryrun/base/sha256.hpp"
#include "netdryrun/platform/srlinux/reader.hpp"

namespace netdryrun::platform::srlinux {

const Reply* Reader::info(const std::string& path) {
    return dialogue_.ask({{"sr_cli", "--output-format", "json", "info from state " + path}});
}

const Reply* Reader::info(const std::string& instance, const std::string& path) {
    return info(fmt::format("/network-instance {} {}", instance, path));
}

bool Reader::instance_is_up(const std::string& instance) {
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
Pending<Json> Reader::state(const std::string& instance, const std::string& command, const Strings& path) {
    const auto* reply = info(instance, command);
    if (!reply)
        return std::nullopt;
    const auto part = parse::descend(Json::of(*reply), path);
    return part || instance_is_up(instance) ? std::optional(part) : std::nullopt;
}

Pending<parse::Instances> Reader::in_all_instances(const std::string& path) {
    const auto* reply = info("*", path);
    return reply ? Pending<parse::Instances>(parse::instances(Json::of(*reply))) : std::nullopt;
}

Pending<Strings> Reader::instances() {
    const auto listed = in_all_instances("oper-state");
    if (!listed)
        return std::nullopt;
    if (listed->empty())
        throw Unready("it lists no network-instance");
    Strings names;
    for (const auto& [name, instance] : *listed)
        if (instance.at("oper-state").text() == "up" && name != "mgmt")
            names.push_back(name);
    return names;
}

Pending<NeighborListing> Reader::neighbors_of(const std::string& protocol) {
    if (protocol == "bfd") {
        const auto* reply = info("/bfd network-instance * peer *");
        if (!reply)
            return std::nullopt;
        const auto answer = Json::of(*reply);
        return parse::bfd_peers(parse::instances(answer["bfd"] ? answer["bfd"] : answer));
    }
    // A listing of neighbors leaves out an instance that has none, and the OSPF version of one that has.
    const bool is_isis = protocol == "isis";
    const auto running = in_all_instances(is_isis ? "protocols isis instance * oper-state"
                                                  : "protocols ospf instance * version");
    const auto heard =
        in_all_instances(is_isis ? "protocols isis instance * interface * adjacency * adjacency-level *"
                                 : "protocols ospf instance * area * interface * neighbor *");
    if (!running || !heard)
        return std::nullopt;
    return is_isis ? parse::isis_neighbors(*running, *heard)
                   : parse::ospf_neighbors(protocol, *running, *heard);
}

Pending<std::string> Reader::table_version() {
    const auto names = instances();
    std::string version;
    for (const auto& name : names.value_or(Strings()))
        for (const bool is_v6 : {false, true})
            for (const auto row : route_rows(name, is_v6, "*").value_or(Json()).items())
                version += fmt::format("{} {} {} {}\n", name, parse::prefix_of(row, is_v6).str(),
                                       parse::route(row).active(), row["next-hop-group"].text());
    return dialogue_.wanted().empty() ? Pending<std::string>(sha256(version)) : std::nullopt;
}

bool Reader::operator()(const net::ActivityQuery& /*query*/) {
    // It starts a protocol's manager only if that is configured.
    const auto runs = [&](const char* daemon) { return is_in(daemon, dialogue_.facts().daemons); };
    auto sessions = all_sessions();
    std::vector<Pending<NeighborListing>> listings;
    for (const auto& [daemon, protocol] : {std::pair{"sr_ospf_mgr", "ospf"},
                                           {"sr_ospf_mgr", "ospf6"},
                                           {"sr_isis_mgr", "isis"},
                                           {"sr_bfd_mgr", "bfd"}})
        if (runs(daemon))
            listings.push_back(neighbors_of(protocol));
    const auto version = runs("sr_fib_mgr") ? table_version() : std::string();
    if (!dialogue_.wanted().empty())
        return false;
    state_.sessions = std::move(sessions.value());
    for (const auto& listing : listings)
        note_activity(listing.value(), state_);
    state_.table_version = version.value();
    state_.has_all_sessions = true;
    return true;
}

bool Reader::operator()(const net::AdjacencyQuery& query) {
    const auto listing = neighbors_of(query.protocol);
    if (!instance_is_up(query.vrf) || !listing)
        return false;
    const auto interface = parse::subinterface_name(query.interface);
    state_.igp = adjacencies_for(query, interface, *listing);
    if (interface.empty() || state_.igp.has_interface)
        return true;
    const auto members = state(query.vrf, "interface *", {"interface"});
    for (const auto member : members.value_or(Json()).items())
        state_.igp.has_interface |= member.at("name").text() == interface;
    return members.has_value();
}

bool Reader::operator()(const net::RouterNamesQuery& /*query*/) {
    const auto* host = info("/system name host-name");
    const auto ospf = in_all_instances("protocols ospf instance * router-id");
    const auto isis = in_all_instances("protocols isis instance * oper-system-id");
    if (!host || !ospf || !isis)
        return false;
    const auto answer = Json::of(*host);
    std::set names{(answer["system"] ? answer["system"]["name"] : answer).at("host-name").text()};
    for (const auto& [name, instance] : *ospf)
        for (const auto process : instance["protocols"]["ospf"]["instance"].items())
            names.insert(process["router-id"].text());
    for (const auto& [name, instance] : *isis)
        for (const auto process : instance["protocols"]["isis"]["instance"].items())
            names.insert(process["oper-system-id"].text());
    state_.router_names = std::move(names);
    return true;
}

// Management has an instance of its own, so no other ping can leave by it.
bool Reader::operator()(const net::PingQuery& query) {
    if (query.vrf == "mgmt" && !dialogue_.facts().management_interface.empty())
        throw Unready("ping was not sent, as it would leave by the management interface");
    const auto result =
        linux_host::ping_with({"ip", "netns", "exec", "srbase-" + query.vrf}, query, dialogue_);
    return result && (result->replies > 0 || instance_is_up(query.vrf)) && add(result);
}

bool Reader::operator()(const net::SoftwareQuery& /*query*/) {
    const auto* reply = info("/system information version");
    if (!reply)
        return false;
    const auto answer = Json::of(*reply);
    state_.software =
        "SR Linux " +
        one_line((answer["system"] ? answer["system"]["information"] : answer).at("version").text());
    return true;
}

} // namespace netdryrun::platform::srlinux

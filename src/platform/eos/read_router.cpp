#include "netdryrun/platform/eos/reader.hpp"

namespace netdryrun::platform::eos {

Pending<Json> Reader::about_vrf(const std::string& vrf) {
    const auto* listing = show("vrf");
    if (!listing)
        return std::nullopt;
    vrf_part(*listing, std::string(net::default_vrf));
    const auto part = document(*listing)["vrfs"][vrf];
    if (!part)
        throw Unready("VRF {} does not exist", vrf);
    return part;
}

Pending<bool> Reader::routes_ipv6() {
    const auto* listing = show("vrf");
    if (!listing)
        return std::nullopt;
    return std::ranges::any_of(vrf_parts(*listing), [](const auto& vrf) {
        return vrf.second.at("protocols").at("ipv6").at("routingState").text() == "up";
    });
}

Pending<NeighborListing> Reader::neighbors_of(const std::string& protocol) {
    static const std::map<std::string, std::string> commands{{"ospf", "ip ospf neighbor detail vrf all"},
                                                             {"ospf6", "ipv6 ospf neighbor vrf all"},
                                                             {"isis", "isis neighbors vrf all"},
                                                             {"bfd", "bfd peers"}};
    const auto* reply = show("{}", commands.at(protocol));
    return reply ? Pending<NeighborListing>(parse::neighbors(*reply, protocol)) : std::nullopt;
}

bool Reader::operator()(const net::ActivityQuery& /*query*/) {
    auto sessions = all_sessions();
    std::vector listings{neighbors_of("ospf"), neighbors_of("isis"), neighbors_of("bfd")};
    if (routes_ipv6() == true)
        listings.push_back(neighbors_of("ospf6"));
    const auto routes = all_routes();
    if (!sessions || !routes || !dialogue_.wanted().empty())
        return false;
    for (const auto& listing : listings)
        note_activity(listing.value(), state_);
    state_.sessions = std::move(*sessions);
    state_.table_version = version_of_routes(*routes);
    state_.has_all_sessions = true;
    return true;
}

bool Reader::operator()(const net::AdjacencyQuery& query) {
    const auto interface = full_name(query.interface);
    const auto listing = neighbors_of(query.protocol);
    if (!listing)
        return false;
    state_.igp = adjacencies_for(query, interface, *listing);
    if (interface.empty() ? !state_.igp.neighbors.empty() : state_.igp.has_interface)
        return true;
    const auto vrf = about_vrf(query.vrf);
    for (const auto name : vrf ? vrf->at("interfaces").items() : std::vector<Json>())
        state_.igp.has_interface |= name.text() == interface;
    return vrf.has_value();
}

bool Reader::operator()(const net::RouterNamesQuery& /*query*/) {
    const auto* host = show("hostname");
    std::vector instances{show("ip ospf vrf all")};
    if (routes_ipv6() == true)
        instances.push_back(show("ipv6 ospf vrf all"));
    if (!dialogue_.wanted().empty())
        return false;
    for (const auto* listing : instances)
        for (const auto& [vrf, part] : vrf_parts(*listing))
            for (const auto& [number, instance] : part.at("instList").members())
                state_.router_names.insert(instance.at("routerId").text());
    state_.router_names.insert(document(*host).at("hostname").text());
    return true;
}

bool Reader::operator()(const net::SoftwareQuery& /*query*/) {
    const auto* reply = show("version");
    if (!reply)
        return false;
    const auto version =
        document(*reply).at("version").text(); // 4.36.0.1F-47401373.43601F (engineering build)
    state_.software = "EOS " + one_line(version.substr(0, version.find_first_of("- ")));
    return true;
}

} // namespace netdryrun::platform::eos

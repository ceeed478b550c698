#include "netdryrun/platform/igp_neighbors.hpp"

#include "netdryrun/platform/json.hpp"

namespace netdryrun::platform {
namespace {

// Routers that stay at 2-Way exchange routes through a designated one. With none, they exchange nothing.
std::vector<net::IgpNeighbor> judged_neighbors(const NeighborListing& listing) {
    auto neighbors = listing.neighbors;
    for (auto& neighbor : neighbors) {
        const auto is_full_there = [&](const net::IgpNeighbor& other) {
            return other.vrf == neighbor.vrf && other.interface == neighbor.interface &&
                   other.state == "Full";
        };
        neighbor.is_up = is_one_of(neighbor.state, {"Full", "Up"}) ||
                         (neighbor.state == "2-Way" && std::ranges::any_of(listing.neighbors, is_full_there));
    }
    return neighbors;
}

} // namespace

void NeighborListing::add(net::IgpNeighbor neighbor) {
    static const std::map<std::string, std::string> states{
        {"down", "Down"},         {"admindown", "Down"},  {"failed", "Down"},     {"failing", "Down"},
        {"rejected", "Down"},     {"attempt", "Attempt"}, {"init", "Init"},       {"initializing", "Init"},
        {"new", "Init"},          {"oneway", "Init"},     {"2way", "2-Way"},      {"2ways", "2-Way"},
        {"twoway", "2-Way"},      {"twoways", "2-Way"},   {"exstart", "ExStart"}, {"exchstart", "ExStart"},
        {"exchange", "Exchange"}, {"loading", "Loading"}, {"full", "Full"},       {"up", "Up"}};
    auto spelled = lower(neighbor.state);
    std::erase_if(spelled, [](char c) { return c == '-' || c == '_' || c == ' '; });
    const auto state = states.find(spelled);
    if (state == states.end() || neighbor.id.empty())
        not_understood(fmt::format("the {} neighbor '{}' is {}", protocol, neighbor.id, neighbor.state));
    neighbor.state = state->second;
    neighbor.protocol = protocol;
    neighbors.push_back(std::move(neighbor));
}

void note_activity(const NeighborListing& listing, net::NodeState& router) {
    constexpr Seconds two_default_hellos{21};
    const bool is_igp = listing.protocol != "bfd";
    if (is_igp && !listing.vrfs.empty())
        router.underway.push_back(
            {listing.protocol + " may have yet to hear a neighbor", two_default_hellos, true});
    for (auto& neighbor : judged_neighbors(listing)) {
        if (is_igp && !neighbor.is_up && neighbor.state != "Down")
            router.underway.push_back(
                {fmt::format("{} to {} is {}", listing.protocol, one_line(neighbor.id), neighbor.state)});
        if (!is_one_of(neighbor.state, {"Down", "Attempt", "Init"}))
            router.igp.adjacencies.insert({listing.protocol, neighbor.interface, neighbor.id});
        router.igp.neighbors.push_back(std::move(neighbor));
    }
}

net::IgpState adjacencies_for(const net::AdjacencyQuery& query, const std::string& interface,
                              const NeighborListing& listing) {
    if (query.protocol != "bfd" && !listing.vrfs.contains(query.vrf))
        throw Unready("{} is not running{}", query.protocol, net::in_vrf(query.vrf));
    net::IgpState igp;
    for (auto& neighbor : judged_neighbors(listing)) {
        if (!neighbor.vrf.empty() && neighbor.vrf != query.vrf)
            continue;
        // Its first unit goes without saying.
        if (!interface.empty() && is_one_of(neighbor.interface, {interface, interface + ".0"})) {
            neighbor.interface = query.interface;
            igp.has_interface = true;
        }
        igp.neighbors.push_back(std::move(neighbor));
    }
    return igp;
}

} // namespace netdryrun::platform

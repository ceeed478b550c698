#pragma once

#include "netdryrun/net/query.hpp"

#include <memory>

namespace netdryrun::explain {

class Survey;

/// A router's part in one VRF.
struct Speaker {
    std::string node;
    std::string vrf{net::default_vrf};

    std::string str() const { return node + net::in_vrf(vrf); }
    auto operator<=>(const Speaker&) const = default;
};

/// One end of a BGP session.
struct End : Speaker {
    const net::Session* session = nullptr; ///< Null if this end has not configured it.
    const net::BgpConfig* bgp = nullptr;   ///< Set if `session` is.
    /// With what it inherits from its peer group.
    std::shared_ptr<const net::NeighborConfig> config = std::make_shared<net::NeighborConfig>();

    const net::ConfigLine* find(net::Setting setting) const { return config->settings.find(setting); }
    std::string value(net::Setting setting) const { return config->settings.value(setting); }
    const Speaker& speaker() const { return *this; }
    const net::Settings& family(const std::string& name) const { return or_empty(config->families, name); }
    /// The line that makes it a neighbor, or null.
    const net::ConfigLine* line() const;
    /// The AS number that it gives to the other end.
    std::string as() const;
};

/// A BGP session as seen from `near`. Routes pass from `near` to `far`, whose node is empty if it is unknown.
struct Peering {
    End near, far;

    bool has_both_ends() const { return near.session && far.session; }
    bool is_up() const { return has_both_ends() && near.session->established(); }
    bool is_internal() const { return has_both_ends() && near.as() == far.as(); }
    Peering reversed() const { return {far, near}; }
    /// "the session between r1 and r2", whichever is near.
    std::string str() const;
};

/// Pairs the ends of every session, by node. For a survey that has all but these.
std::map<std::string, std::vector<Peering>> find_peerings(const Survey& survey);

/// The speaker's session to the neighbor, as a check or a path names that, or null.
const Peering* find_peering(const Survey& survey, const Speaker& speaker, const std::string& neighbor);

/// Empty if the speaker runs no BGP.
const net::BgpConfig& bgp_of(const Survey& survey, const Speaker& speaker);

/// Every BGP instance in the lab.
std::vector<Speaker> speakers(const Survey& survey);

} // namespace netdryrun::explain

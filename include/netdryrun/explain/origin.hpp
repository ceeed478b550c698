#pragma once

#include "netdryrun/explain/inquiry.hpp"

/// Where a prefix enters routing.
namespace netdryrun::explain {

/// A router's own route to a prefix: a connected one, or else a static one.
struct Holding {
    std::string node;
    std::string interface;
    const net::ConfigLine* line = nullptr; ///< May be null.

    std::string protocol() const { return interface.empty() ? "static" : "connected"; }
};

std::vector<Holding> holdings(const Survey& survey, const net::Prefix& prefix);

/// Null if the protocol is not redistributed.
const net::Origination* redistribution_of(const net::Originations& originations, const std::string& protocol);

/// The line's own route map denies the prefix.
std::optional<Cause> origination_fault(const Survey& survey, const std::string& node,
                                       const net::Origination& origination, const net::Prefix& prefix);

/// The line by which the speaker puts the prefix into BGP, or null.
const net::Origination* origination_of(Inquiry& inquiry, const Speaker& speaker, const net::Prefix& prefix);

/// For a prefix that no router has in `protocol`, which is "BGP" or an IGP.
Cause why_not_announced(Inquiry& inquiry, const std::string& protocol, const net::Prefix& prefix);

} // namespace netdryrun::explain

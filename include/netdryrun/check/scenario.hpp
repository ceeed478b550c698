#pragma once

#include "netdryrun/check/check.hpp"
#include "netdryrun/topology/topology.hpp"

namespace netdryrun::check {

/// Routes that an FRR router is made to originate.
struct Injection {
    std::string node;
    std::vector<net::Prefix> prefixes;
    std::string as_path; ///< What follows the router's own AS.
};

/// Faults, and what must be true while they last.
struct Scenario {
    std::string name;
    std::vector<topology::Endpoint> cuts; ///< One end of each link that fails: the one to take down.
    std::vector<Injection> injections;
    std::vector<Check> checks;
};

inline constexpr std::size_t most_injected_routes = 10'000;

struct CheckFile;
class CheckReader;

/// The top-level `scenarios`, with `link_down: each` expanded.
std::vector<Scenario> read_scenarios(input::Fields& top, const CheckFile& file, CheckReader& checks);

} // namespace netdryrun::check

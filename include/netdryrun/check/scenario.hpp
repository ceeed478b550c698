#pragma once

#include "netdryrun/check/check.hpp"
#include "netdryrun/platform/control.hpp"

namespace netdryrun::check {

/// Faults, and what must be true while they last.
struct Scenario {
    std::string name;
    std::vector<topology::Endpoint> cuts; ///< One end of each link that fails: the one to take down.
    std::vector<platform::Injection> injections;
    std::vector<Check> checks;
};

inline constexpr std::size_t most_injected_routes = 10'000;

struct CheckFile;
class CheckReader;

/// The top-level `scenarios`, with `link_down: each` expanded.
std::vector<Scenario> read_scenarios(input::Fields& top, const CheckFile& file, CheckReader& checks);

} // namespace netdryrun::check

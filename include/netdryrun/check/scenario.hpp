#pragma once

#include "netdryrun/check/check.hpp"
#include "netdryrun/platform/control.hpp"
#include "netdryrun/platform/lab_definition.hpp"

namespace netdryrun::check {

/// Faults, and what must be true while they last.
struct Scenario {
    std::string name;
    std::vector<topology::Endpoint> cuts; ///< One end of each link that fails: the one to take down.
    Strings halted;                       ///< The nodes whose daemons stop. Their links are among the cuts.
    std::vector<platform::Injection> injections;
    std::vector<platform::Reconfiguration> reconfigurations;
    std::vector<Check> checks;
};

inline constexpr std::size_t most_injected_routes = 10'000;

/// The end at which to take a link down: a Linux node's, as only that is sure to have `ip` and to leave the
/// port down.
topology::Endpoint end_to_cut(const topology::Topology& topology, const topology::Endpoint& end);

/// The node's ends of its links to other nodes.
std::vector<topology::Endpoint> link_ends_of(const topology::Topology& topology, const std::string& node);

/// Whether the node is a host with a single link, whose failure tests nothing.
bool is_single_homed_host(const platform::LabDefinition& lab, const std::string& node);

struct CheckFile;
class CheckReader;

/// The top-level `scenarios`, with every `each` expanded.
std::vector<Scenario> read_scenarios(input::Fields& top, const CheckFile& file, CheckReader& checks);

} // namespace netdryrun::check

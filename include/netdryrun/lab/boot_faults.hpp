#pragma once

#include "netdryrun/lab/lab.hpp"

namespace netdryrun::lab {

/// Adds a fault for each line of `path` that FRR says, in `log`, it skipped. Exit statuses do not tell.
void note_rejected_lines(const topology::Node& node, const std::string& path, std::string_view log,
                         std::vector<BootFault>& faults);

/// The fault, if an `exec` line failed. Adding an address that is already there is none.
std::optional<BootFault> exec_fault(const topology::Topology& topology, const topology::Node& node,
                                    const topology::ExecLine& line, const Outcome& outcome);

} // namespace netdryrun::lab

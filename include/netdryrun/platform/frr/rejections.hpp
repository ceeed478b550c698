#pragma once

#include "netdryrun/runtime/lab.hpp"

namespace netdryrun::runtime {

/// Adds a fault for each line of `path` that FRR says, in `log`, it skipped. Exit statuses do not tell.
void note_rejected_lines(const topology::Node& node, const std::string& path, std::string_view log,
                         std::vector<BootFault>& faults);

/// From FRR 9, mgmtd reads some daemons' files for them.
bool is_read_by_mgmtd(const std::string& path, std::string_view mgmtd_log);

/// What a daemon and mgmtd logged about a file that mgmtd read, for `note_rejected_lines`.
std::string joint_log(const std::string& path, std::string_view text, std::string_view own_log,
                      std::string_view mgmtd_log);

/// The fault, if an `exec` line failed. Adding an address that is already there is none.
std::optional<BootFault> exec_fault(const topology::Topology& topology, const topology::Node& node,
                                    const topology::ExecLine& line, const Outcome& outcome);

} // namespace netdryrun::runtime

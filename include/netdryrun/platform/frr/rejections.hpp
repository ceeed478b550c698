#pragma once

#include "netdryrun/platform/boot_error.hpp"
#include "netdryrun/topology/topology.hpp"

namespace netdryrun::platform::frr {

/// Adds an error for each line of `path` that FRR says, in `log`, it skipped. Exit statuses do not tell.
void note_rejected_lines(const topology::Node& node, const std::string& path, std::string_view log,
                         BootErrors& errors);

/// From FRR 9, mgmtd reads some daemons' files for them.
bool is_read_by_mgmtd(const std::string& path, std::string_view mgmtd_log);

/// What a daemon and mgmtd logged about a file that mgmtd read, for `note_rejected_lines`.
std::string joint_log(const std::string& path, std::string_view text, std::string_view own_log,
                      std::string_view mgmtd_log);

/// Whether vtysh says that it refused a command. It does not always set its exit status.
bool has_refusal(std::string_view vtysh_output);

} // namespace netdryrun::platform::frr

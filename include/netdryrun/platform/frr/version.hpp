#pragma once

#include "netdryrun/platform/boot_error.hpp"

namespace netdryrun::platform::frr {

/// Whether a name such as "FRR 8.4_git" is of a version before this one. False if it holds none.
bool is_older_than(std::string_view software, int major, int minor);

/// An error for a version that cannot be read reliably, and a warning for one that is older than any tested.
BootFindings review_version(const std::string& node, const std::string& software);

} // namespace netdryrun::platform::frr

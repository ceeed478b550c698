#pragma once

#include "netdryrun/base/text.hpp"

namespace netdryrun::topology {

/// Replaces `$V`, `${V}`, `${V:-default}` and their kin as containerlab does. An unset variable stays.
std::string expand_environment(std::string_view text);

/// Splits a command line at blanks, honouring quotes and backslashes. No shell is involved. Throws Error.
Strings split_command(std::string_view line);

/// Whether the text has a Go template action outside its comment lines.
bool is_template(std::string_view text);

} // namespace netdryrun::topology

#pragma once

#include "netdryrun/base/files.hpp"

#include <map>

namespace netdryrun::topology {

using Variables = std::map<std::string, std::string>;

/// Reads one of a node's `env-files` as containerlab does: with `export`, `:` for `=`, comments, quotes, and
/// `$NAME` for an earlier variable of the same file. Throws Error with the file and line.
Variables read_env_file(const fs::path& path);

} // namespace netdryrun::topology

#pragma once

#include "netdryrun/base/files.hpp"
#include "netdryrun/base/text.hpp"

#include <vector>

namespace netdryrun::check {

struct Found {
    std::vector<fs::path> files; ///< Each once, in a fixed order.
    bool is_single = false;      ///< One path was given, and it named one lab.
};

/// The check files that PATH arguments mean. A folder with none of its own is searched, hidden folders
/// aside. If it has none at all, the one that it lacks is listed, so that reading it fails.
Found find_check_files(const Strings& paths);

} // namespace netdryrun::check

#pragma once

#include "netdryrun/diff/snapshot.hpp"

namespace netdryrun::compare {

/// A check file that holds a lab to what it does today.
struct Baseline {
    std::string text;
    std::size_t checks = 0;
    Strings left_out; ///< What could not be recorded. The file names it too.
};

Baseline write_baseline(const LabSnapshot& snapshot, const topology::Topology& topology,
                        const std::string& lab_file);

} // namespace netdryrun::compare

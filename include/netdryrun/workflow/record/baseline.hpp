#pragma once

#include "netdryrun/workflow/record/survey.hpp"

namespace netdryrun::workflow {

/// A check file that holds a lab to what it does today.
struct Baseline {
    std::string text;
    std::size_t checks = 0;
    Strings left_out; ///< What could not be recorded. The file names it too.
};

/// `file` is where it will be saved.
Baseline write_baseline(const diff::Snapshot& snapshot, const Survey& survey,
                        const platform::LabDefinition& lab, const fs::path& file);

} // namespace netdryrun::workflow

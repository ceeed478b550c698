#pragma once

#include "netdryrun/diff/confirmation.hpp"
#include "netdryrun/workflow/compare/compare.hpp"

namespace netdryrun::workflow {

/// Adds to a side's snapshot at rest all else that is compared. Its packets could disturb a check.
Task<> look_deeper(engine::LiveLab& lab, diff::Snapshot& snapshot, const ComparisonRequest& request,
                   engine::Progress& progress, Stop stop);

struct FurtherBoots {
    const platform::LabDefinition &before, &after;
    const ComparisonRequest& request;
    const Options& options;
    runtime::LabSource& labs;
};

/// Boots the sides again for as long as the confirmation asks and the request allows, and counts the boots in
/// `comparison`. One that fails clears nothing, and is a warning.
Task<> boot_to_confirm(const FurtherBoots& boots, diff::Confirmation& confirmation,
                       report::Comparison& comparison, engine::Progress& progress, Stop stop);

} // namespace netdryrun::workflow

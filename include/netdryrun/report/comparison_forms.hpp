#pragma once

#include "netdryrun/report/comparison.hpp"

namespace netdryrun::report {

/// The `netdryrun.compare/v1` document.
std::string comparison_json(const Comparison& comparison);

std::string comparison_markdown(const Comparison& comparison);

} // namespace netdryrun::report

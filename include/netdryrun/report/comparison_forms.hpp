#pragma once

#include "netdryrun/report/comparison.hpp"

namespace netdryrun::compare {

/// The `netdryrun.compare/v1` document.
std::string json_document(const Comparison& comparison);

std::string markdown_document(const Comparison& comparison);

} // namespace netdryrun::compare

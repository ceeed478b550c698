#pragma once

#include "netdryrun/report/comparison.hpp"

#include <boost/json/object.hpp>

namespace netdryrun::report {

/// The `netdryrun.compare/v1` document.
std::string comparison_json(const Comparison& comparison);

std::string comparison_markdown(const Comparison& comparison);
std::string comparison_html(const Comparison& comparison);

/// A case for each of AFTER's checks, each headline and each declared change that did not happen.
std::string comparison_junit(const Comparison& comparison);

/// A difference as the document has it, without its why. One that is only noted has the reason.
boost::json::object to_json(const diff::Headline& headline);

} // namespace netdryrun::report

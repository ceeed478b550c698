#pragma once

#include "netdryrun/base/files.hpp"
#include "netdryrun/report/report.hpp"

#include <boost/json/value.hpp>

namespace netdryrun::mcp {

/// How many failures, warnings or differences a result lists. The evidence file has them all.
inline constexpr std::size_t most_listed = 10;

/// A `netdryrun.mcp-result/v1`. It stays small whatever the run's size, and all outside text in it is one
/// capped line.
boost::json::object result_of(const report::Report& report, const fs::path& evidence_file);

/// The first `most_listed` texts, each on one capped line.
boost::json::array short_list(const Strings& texts);

boost::json::object short_tested(report::Tested tested);

} // namespace netdryrun::mcp

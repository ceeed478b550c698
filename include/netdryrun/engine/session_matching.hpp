#pragma once

#include "netdryrun/check/check_file.hpp"
#include "netdryrun/engine/live_lab.hpp"

namespace netdryrun::engine {

/// Replaces each check of `neighbor: "*"` or `peer:`, those of scenarios too, by one for each session that it
/// matches. False if there was none such. Throws Error if one matches no session.
Task<bool> match_sessions(LiveLab& lab, check::CheckFile& file, Stop stop);

} // namespace netdryrun::engine

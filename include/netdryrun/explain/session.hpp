#pragma once

#include "netdryrun/explain/inquiry.hpp"

namespace netdryrun::explain {

Cause why_session_is_down(Inquiry& inquiry, const Peering& peering);

/// For a session that only one end has configured, or whose far end is nowhere.
Cause why_session_has_one_end(Inquiry& inquiry, const Peering& peering);

/// One end expects another AS than the other end has.
std::optional<Cause> as_number_fault(const Inquiry& inquiry, const Peering& peering);

/// For a neighbor that a check names, and that the speaker has not configured.
Cause why_no_such_neighbor(Inquiry& inquiry, const Speaker& speaker, const std::string& neighbor);

} // namespace netdryrun::explain

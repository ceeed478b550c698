#pragma once

#include "netdryrun/explain/way.hpp"

namespace netdryrun::explain {

/// `protocol` is empty for any.
Cause why_route_is_present(Inquiry& inquiry, const Speaker& speaker, const net::Prefix& prefix,
                           const std::string& protocol = "");

/// Who should have stopped a path that must not come to the end of its way, or not have originated it.
Cause why_path_leaks(const Inquiry& inquiry, const Way& way);

} // namespace netdryrun::explain

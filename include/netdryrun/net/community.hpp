#pragma once

#include "netdryrun/base/text.hpp"

namespace netdryrun::net {

/// The numeric spelling (`a:b`, or `a:b:c` if large) of a community given by number or well-known name.
std::optional<std::string> normalize_community(std::string_view text);

Strings well_known_community_names();

} // namespace netdryrun::net

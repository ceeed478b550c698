#pragma once

#include "netdryrun/base/pattern.hpp"

#include <string>

namespace netdryrun::net {

/// An AS path with single spaces, and with dotted AS numbers as plain ones.
std::string normalize_as_path(std::string_view text);

/// An unanchored Perl-style pattern in which `_` is the start, the end or a separator, as on routers.
class AsPathPattern : public Pattern {
public:
    /// Throws Error if the pattern is malformed.
    explicit AsPathPattern(std::string_view pattern);
};

} // namespace netdryrun::net

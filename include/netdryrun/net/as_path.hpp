#pragma once

#include <memory>
#include <optional>
#include <string>

namespace netdryrun::net {

/// An AS path with single spaces, and with dotted AS numbers as plain ones.
std::string normalize_as_path(std::string_view text);

/// An unanchored Perl-style pattern in which `_` is the start, the end or a separator, as on routers.
class AsPathPattern {
public:
    /// Throws Error if the pattern is malformed.
    explicit AsPathPattern(std::string_view pattern);

    /// Gives nothing if the pattern is too costly to decide.
    std::optional<bool> matches(std::string_view as_path) const;

private:
    std::shared_ptr<void> code_;
};

} // namespace netdryrun::net

#pragma once

#include <memory>
#include <optional>
#include <string_view>

namespace netdryrun {

/// An unanchored regular expression in Perl's syntax, in which `^` and `$` match at each line.
class Pattern {
public:
    /// Throws Error if it is malformed, and quotes it there as `written`.
    Pattern(std::string_view pattern, std::string_view written);
    explicit Pattern(std::string_view pattern) : Pattern(pattern, pattern) {}

    /// Gives nothing if the pattern is too costly to decide.
    std::optional<bool> matches(std::string_view text) const;

private:
    std::shared_ptr<void> code_;
};

} // namespace netdryrun

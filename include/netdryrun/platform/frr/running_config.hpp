#pragma once

#include "netdryrun/platform/frr/statements.hpp"

namespace netdryrun::platform::frr {

/// A statement that a router's running configuration does not show.
struct Absence {
    Statement statement;
    /// FRR always shows one of its kind. Any other may be a default, or be shown in other words.
    bool is_certain = false;
};

/// In the order of `written`.
std::vector<Absence> absent_from(const Statements& running, const Statements& written);

} // namespace netdryrun::platform::frr

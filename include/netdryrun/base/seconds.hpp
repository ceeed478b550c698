#pragma once

#include <chrono>
#include <string>

namespace netdryrun {

/// A length of time, or a moment counted from a clock's start.
using Seconds = std::chrono::duration<double>;

/// The longest any timer may be. It keeps timer arithmetic far from overflow.
inline constexpr Seconds longest_timer{7 * 24 * 3600};

/// The present in UTC, as ISO 8601.
std::string timestamp();

} // namespace netdryrun

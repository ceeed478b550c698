#pragma once

#include "netdryrun/base/error.hpp"

#include <cerrno>
#include <cstring>

namespace netdryrun::runtime::netns {

/// Throws Error with `errno`'s text if a system call failed.
inline int checked(long result, std::string_view what) {
    if (result < 0)
        throw Error("cannot {}: {}", what, std::strerror(errno));
    return static_cast<int>(result);
}

} // namespace netdryrun::runtime::netns

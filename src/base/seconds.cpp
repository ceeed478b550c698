#include "netdryrun/base/seconds.hpp"

#include <fmt/chrono.h>

namespace netdryrun {

std::string timestamp() {
    return fmt::format("{:%FT%T}+00:00", fmt::gmtime(std::time(nullptr)));
}

} // namespace netdryrun

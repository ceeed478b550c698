#include "netdryrun/platform/mistake.hpp"

#include "netdryrun/base/text.hpp"

namespace netdryrun::platform {

std::string Mistake::made_in(std::string_view text) const {
    std::string changed;
    int number = 0;
    for (const auto written : split(text, '\n'))
        changed.append(++number == line ? std::string_view(replacement) : written).push_back('\n');
    return changed;
}

} // namespace netdryrun::platform

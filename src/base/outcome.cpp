#include "netdryrun/base/outcome.hpp"

#include "netdryrun/base/text.hpp"

#include <fmt/format.h>

namespace netdryrun {

std::string Outcome::complaint() const {
    constexpr std::size_t longest = 400;
    if (!failure.empty())
        return failure;
    const auto text = one_line(trim(errors).empty() ? output : errors, longest);
    return text.empty() ? fmt::format("no output, exit status {}", status) : text;
}

} // namespace netdryrun

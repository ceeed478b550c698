#include "netdryrun/platform/frr/version.hpp"

namespace netdryrun::platform::frr {

bool is_older_than(std::string_view software, int major, int minor) {
    const auto numbers = split(split(software, ' ').back(), '.');
    const auto number = [&](std::size_t index) {
        const auto text = index < numbers.size() ? numbers[index] : "0";
        return to_number<int>(text.substr(0, text.find_first_not_of("0123456789")));
    };
    const auto own_major = number(0);
    return own_major && std::pair(*own_major, number(1).value_or(0)) < std::pair(major, minor);
}

BootFindings review_version(const std::string& node, const std::string& software) {
    if (is_older_than(software, 8, 0))
        return {.errors = {{.node = node,
                            .what = software + " is too old",
                            .cause = "before FRR 8.0, its state has another form"}}};
    if (is_older_than(software, 8, 4))
        return {.warnings = {{"frr_version", node,
                              software + " is older than 8.4, the oldest that netdryrun is tested on"}}};
    return {};
}

} // namespace netdryrun::platform::frr

#include "netdryrun/platform/bird/birdc.hpp"

#include "netdryrun/platform/dialogue.hpp"
#include "netdryrun/platform/json.hpp"

namespace netdryrun::platform::bird {

Command birdc(const std::string& line) {
    return {{"birdc", line}};
}

bool is_greeting(std::string_view line) {
    return line.starts_with("BIRD ") && line.ends_with(" ready.");
}

std::vector<std::string_view> answer_in(const Outcome& outcome) {
    auto rows = lines(outcome.output);
    if (!outcome.failure.empty() || !trim(outcome.errors).empty() || rows.empty() ||
        !is_greeting(rows.front()) || !is_in(outcome.status, std::array{0, 1}))
        throw Unready("{}", outcome.complaint());
    if (!outcome.output.ends_with('\n'))
        not_understood("it is cut short");
    rows.erase(rows.begin());
    return rows;
}

std::string symbol(std::string_view name) {
    if (name.empty() || !is_plain_name(fmt::format("_{}", name), "_.:-"))
        not_understood(name);
    const bool is_identifier = is_plain_name(name, "_") && !std::isdigit(static_cast<unsigned char>(name[0]));
    return is_identifier ? std::string(name) : fmt::format("'{}'", name);
}

Command check_configuration() {
    return birdc("configure check");
}

std::string configured_file(const Outcome& check) {
    constexpr std::string_view opening = "Reading configuration from ";
    const auto rows = answer_in(check);
    if (rows.empty() || !rows.front().starts_with(opening))
        throw Unready("{}", check.complaint());
    return std::string(rows.front().substr(opening.size()));
}

} // namespace netdryrun::platform::bird

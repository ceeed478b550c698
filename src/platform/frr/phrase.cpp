#include "netdryrun/platform/frr/phrase.hpp"

#include <fmt/format.h>

namespace netdryrun::platform::frr {

std::string Phrase::word_after(std::string_view keyword) const {
    return word(static_cast<std::size_t>(std::ranges::find(words, keyword) - words.begin()) + 1);
}

Phrase Phrase::from(std::size_t index) const {
    const auto rest = std::span(words).subspan(std::min(index, words.size()));
    return {{rest.begin(), rest.end()}, line};
}

net::ConfigLine Phrase::with_value(std::string value) const {
    auto copy = line;
    copy.value = std::move(value);
    return copy;
}

std::optional<net::ConfigLine> Phrase::match(std::string_view pattern) const {
    std::string value;
    for (std::size_t index = 0; !pattern.empty(); ++index) {
        const auto wanted = pattern.substr(0, pattern.find(' '));
        pattern.remove_prefix(std::min(wanted.size() + 1, pattern.size()));
        if (wanted == "...")
            return with_value(fmt::format("{}", fmt::join(from(index).words, " ")));
        if (index >= words.size() || (wanted != words[index] && wanted != "*" && wanted != "?"))
            return std::nullopt;
        if (wanted == "*")
            value = words[index];
    }
    return with_value(value);
}

bool read_setting(const Phrase& phrase, std::span<const SettingPattern> patterns, net::Settings& settings) {
    for (const auto& [pattern, setting] : patterns) {
        if (auto line = phrase.match(pattern)) {
            if (setting == net::Setting::password)
                line->text = line->text.substr(0, line->text.size() - line->value.size()) + "(hidden)";
            settings.set(setting, std::move(*line));
            return true;
        }
    }
    return false;
}

} // namespace netdryrun::platform::frr

#pragma once

#include "netdryrun/base/text.hpp"
#include "netdryrun/net/policy.hpp"

#include <span>

/// The parts of the configuration reader.
namespace netdryrun::platform::frr {

/// The words of a configuration line, without a leading `no`.
struct Phrase {
    std::vector<std::string_view> words;
    net::ConfigLine line;

    /// Empty past the end.
    std::string word(std::size_t index) const {
        return std::string(index < words.size() ? words[index] : "");
    }
    /// Empty if there is no such keyword.
    std::string word_after(std::string_view keyword) const;
    /// The same line, less its first words.
    Phrase from(std::size_t index) const;
    net::ConfigLine with_value(std::string value) const;

    /// The line, if it starts as `pattern` does. Its value is then the word at the pattern's `*`, or all from
    /// its `...` on. A `?` is any word.
    std::optional<net::ConfigLine> match(std::string_view pattern) const;
};

struct SettingPattern {
    std::string_view pattern;
    net::Setting setting;
};

/// Sets what the first matching pattern stands for. False if none matches.
bool read_setting(const Phrase& phrase, std::span<const SettingPattern> patterns, net::Settings& settings);

/// Reads an entry of a prefix, access, AS path or community list. False if the line is none.
bool read_list_entry(const Phrase& phrase, net::Policies& policies);
void read_route_map_line(const Phrase& phrase, net::RouteMapEntry& entry);
/// Notes the route maps and lists that the line names.
void read_policy_uses(const Phrase& phrase, bool is_in_ipv6_block, net::Policies& policies);

} // namespace netdryrun::platform::frr

#pragma once

#include <algorithm>
#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace netdryrun {

using Strings = std::vector<std::string>;

std::string lower(std::string_view text);
std::string_view trim(std::string_view text);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
std::string join(const Strings& parts, std::string_view separator = ", ");

/// "a, b, c and 4 more", for lists that can be long.
std::string join_some(const Strings& parts, std::size_t most = 3);

/// "1 check", "2 checks".
std::string counted(std::size_t count, std::string_view singular, std::string_view plural = {});

// The views point into `text`.
std::vector<std::string_view> split(std::string_view text, char separator);
std::vector<std::string_view> lines(std::string_view text);
std::vector<std::string_view> words(std::string_view text);

inline bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

template <class Range, class Value>
bool is_in(const Value& value, const Range& range) {
    return std::find(std::begin(range), std::end(range), value) != std::end(range);
}

/// The value at `key`, or an empty one.
template <class Map>
const typename Map::mapped_type& or_empty(const Map& map, const typename Map::key_type& key) {
    static const typename Map::mapped_type empty{};
    const auto found = map.find(key);
    return found == map.end() ? empty : found->second;
}

inline bool is_one_of(std::string_view text, std::initializer_list<std::string_view> choices) {
    return is_in(text, choices);
}

/// Whether `text` has only letters, digits and the characters in `also`, and starts with a letter, a digit
/// or `_`. Such a name can be neither an option nor a second command.
bool is_plain_name(std::string_view text, std::string_view also);

/// The whole of `text` as a decimal number.
template <class Number>
std::optional<Number> to_number(std::string_view text) {
    Number value{};
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, value);
    return error == std::errc{} && stop == end ? std::optional(value) : std::nullopt;
}

/// `text` without the bytes that are not UTF-8.
std::string valid_utf8(std::string_view text);

/// Valid UTF-8 in which control characters, other than line feed and tab, are spelled out.
std::string printable(std::string_view text);

/// Printable text on one line, cut to `most` bytes.
std::string one_line(std::string_view text, std::size_t most = 200);

/// "; did you mean 'x'?" for the candidate that `word` is probably a slip for, else nothing.
std::string did_you_mean(std::string_view word, const Strings& candidates);

/// An environment variable, or nothing if it is not set.
std::string environment(const char* name);

/// A command as one would type it to a POSIX shell.
std::string shell_line(const Strings& argv);

} // namespace netdryrun

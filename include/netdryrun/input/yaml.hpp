#pragma once

#include "netdryrun/input/problems.hpp"

#include <memory>
#include <string_view>

namespace netdryrun::input {

struct Yaml;
using YamlPtr = std::shared_ptr<const Yaml>;

/// A YAML value with its aliases and `<<` merges resolved. Keys are unique.
struct Yaml {
    enum class Kind { null, scalar, list, map };

    struct Entry {
        std::string key;
        Position position;
        YamlPtr value;
    };

    Kind kind = Kind::null;
    Position position;
    bool quoted = false;
    std::string text;
    std::vector<YamlPtr> items;
    std::vector<Entry> entries;
    std::size_t values = 1, bytes = 0; ///< In it and all that it holds, keys too, with aliases expanded.

    const Yaml* find(std::string_view key) const;
};

/// Limits on any YAML input, besides `largest_input`. They are far above real use.
inline constexpr std::size_t deepest_nesting = 64;
inline constexpr std::size_t most_values = 4'000'000;     ///< With aliases expanded.
inline constexpr std::size_t most_list_entries = 250'000; ///< In one list.

/// A file's bytes as UTF-8 with line feeds.
std::string decode(std::string_view bytes);

/// Reads one document from decoded text. Throws InvalidInput if it is not well formed; lesser mistakes,
/// such as a repeated key, are added to `problems`.
YamlPtr parse_yaml(std::string text, Problems& problems);

} // namespace netdryrun::input

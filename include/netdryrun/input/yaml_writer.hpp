#pragma once

#include "netdryrun/input/fields.hpp"

#include <cstdint>

namespace netdryrun::input {

/// A value to write as YAML.
struct YamlValue {
    enum class Kind { null, plain, quoted, list, map };

    YamlValue() = default;
    /// Text that every YAML reader gives back unchanged, in quotes only if it needs them.
    YamlValue(std::string text);
    YamlValue(const char* text) : YamlValue(std::string(text)) {}
    YamlValue(std::uint64_t number) : kind(Kind::plain), text(std::to_string(number)) {}

    /// For what the reader is meant to take for a number or a truth value.
    static YamlValue plain(std::string text);
    static YamlValue quoted(std::string text);
    static YamlValue list(const Strings& texts = {});
    static YamlValue map();

    /// Adds an entry to a map.
    YamlValue& with(std::string key, YamlValue value);
    /// Puts it and all that it holds on one line.
    YamlValue& on_one_line();

    Kind kind = Kind::null;
    std::string text;
    std::vector<YamlValue> children; ///< A list's items, or a map's keys and values in turn.
    bool is_one_line = false;
    bool starts_paragraph = false;
    Strings comments;   ///< Lines above the document, or above an item of one of its lists.
    std::string remark; ///< A comment after it.
};

std::string write_yaml(const YamlValue& document);

/// A map on one line, without its line feed.
std::string flow_yaml(const Values& values);

/// The items of a list that may be very long, kept as text, which takes a twentieth of the room.
class YamlItems {
public:
    void add(YamlValue item);

    std::size_t size() const { return size_; }
    const std::string& text() const { return text_; }

private:
    std::size_t size_ = 0;
    std::string text_;
};

/// A map that ends in such a list, under `key`.
std::string write_yaml(YamlValue document, std::string key, const YamlItems& items);

} // namespace netdryrun::input

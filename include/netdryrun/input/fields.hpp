#pragma once

#include "netdryrun/base/seconds.hpp"
#include "netdryrun/base/text.hpp"
#include "netdryrun/input/yaml.hpp"
#include "netdryrun/net/address.hpp"

#include <functional>
#include <utility>
#include <variant>

namespace netdryrun::input {

/// A value as the user meant it: normalized, and of the right type.
using Value = std::variant<bool, std::uint64_t, std::string, Strings>;
using Values = std::vector<std::pair<std::string, Value>>;

/// Reads the keys of one mapping strictly. A getter gives nothing when its key is missing or its value is
/// wrong; wrong values, and keys that nobody asked for, become problems.
class Fields {
public:
    /// Gives the normalized text, or throws Error saying what is wrong with it.
    using Normalizer = std::function<std::string(const std::string&)>;

    /// `what` names the mapping in messages, as in "a route check".
    Fields(const Yaml& map, std::string what, Problems& problems);

    bool has(std::string_view key);
    void require(std::initializer_list<std::string_view> keys);
    /// Lets keys that start with `x-` pass, as a place for anchors.
    void allow_extension_keys();
    void refuse_unknown_keys();

    const Yaml* raw(std::string_view key);
    const Yaml* map(std::string_view key);
    const std::vector<YamlPtr>& list(std::string_view key);
    /// The items of a list, or else the single value.
    std::vector<const Yaml*> one_or_list(std::string_view key);

    std::optional<std::string> text(std::string_view key, const Normalizer& normalize = {});
    /// As `text`, for a value in which blanks at the ends matter.
    std::optional<std::string> verbatim(std::string_view key, const Normalizer& normalize);
    /// One text or a list of them.
    Strings texts(std::string_view key, const Normalizer& normalize = {});
    /// As `texts`, for a set that may be empty.
    std::optional<Strings> exact_texts(std::string_view key, const Normalizer& normalize);
    /// One of `choices`, in any letter case.
    std::optional<std::string> choice(std::string_view key, const Strings& choices);
    std::optional<bool> flag(std::string_view key);
    std::optional<std::uint64_t> number(std::string_view key, std::uint64_t most = UINT32_MAX);
    std::optional<Seconds> seconds(std::string_view key);
    std::optional<net::Address> address(std::string_view key);
    std::optional<net::Prefix> prefix(std::string_view key);

    /// Adds a problem at `key`'s value, or at the mapping if it has no such key.
    template <class... Args>
    void reject(std::string_view key, fmt::format_string<Args...> format, Args&&... args) {
        problems_.add(position_of(key), format, std::forward<Args>(args)...);
    }

    Position position_of(std::string_view key) const;
    Problems& problems() { return problems_; }
    void call_it(std::string what) { what_ = std::move(what); }

    /// For a value that was read with `raw` or `map`.
    void note_value(std::string_view key, Value value) { values_.emplace_back(key, std::move(value)); }
    /// What has been read since the last call, times aside.
    Values take_values() { return std::exchange(values_, {}); }

    /// The keys that were asked for.
    const Strings& known_keys() const { return known_; }

private:
    std::optional<std::string> scalar(std::string_view key, const Yaml& value, const Normalizer& normalize);

    const Yaml& map_;
    std::string what_;
    Problems& problems_;
    Strings known_;
    bool allows_extensions_ = false;
    Values values_;
};

// Normalizers that several kinds of file share.
std::string as_address(const std::string& text);
std::string as_prefix(const std::string& text);
std::string as_vrf(const std::string& text);
std::string as_neighbor(const std::string& text);
std::string as_community(const std::string& text);
std::string as_as_path(const std::string& text);

} // namespace netdryrun::input

#include "netdryrun/input/fields.hpp"

#include "netdryrun/net/as_path.hpp"
#include "netdryrun/net/community.hpp"

namespace netdryrun::input {

Fields::Fields(const Yaml& map, std::string what, Problems& problems)
    : map_(map), what_(std::move(what)), problems_(problems) {
    if (map.kind == Yaml::Kind::scalar || map.kind == Yaml::Kind::list)
        problems.add(map.position, "{} must be a mapping of keys to values", what_);
}

const Yaml* Fields::raw(std::string_view key) {
    if (!is_in(key, known_))
        known_.emplace_back(key);
    return map_.find(key);
}

bool Fields::has(std::string_view key) {
    return raw(key) != nullptr;
}

Position Fields::position_of(std::string_view key) const {
    const auto* value = map_.find(key);
    return value ? value->position : map_.position;
}

void Fields::require(std::initializer_list<std::string_view> keys) {
    if (map_.kind == Yaml::Kind::scalar || map_.kind == Yaml::Kind::list)
        return;
    for (const auto key : keys)
        if (!has(key))
            reject(key, "{} needs '{}'", what_, key);
}

void Fields::allow_extension_keys() {
    allows_extensions_ = true;
}

void Fields::refuse_unknown_keys() {
    for (const auto& entry : map_.entries) {
        if (is_in(entry.key, known_) || (allows_extensions_ && entry.key.starts_with("x-")))
            continue;
        const auto hint = did_you_mean(entry.key, known_);
        problems_.add(entry.position, "unknown key '{}' in {}{}", entry.key, what_,
                      hint.empty() ? "; it takes " + join(known_) : hint);
    }
}

const Yaml* Fields::map(std::string_view key) {
    const auto* value = raw(key);
    if (!value || value->kind == Yaml::Kind::map)
        return value;
    if (value->kind != Yaml::Kind::null)
        reject(key, "'{}' must be a mapping of keys to values", key);
    return nullptr;
}

const std::vector<YamlPtr>& Fields::list(std::string_view key) {
    static const std::vector<YamlPtr> none;
    const auto* value = raw(key);
    if (value && value->kind != Yaml::Kind::list && value->kind != Yaml::Kind::null)
        reject(key, "'{}' must be a list", key);
    return value ? value->items : none;
}

std::vector<const Yaml*> Fields::one_or_list(std::string_view key) {
    const auto* value = raw(key);
    if (!value)
        return {};
    if (value->kind != Yaml::Kind::list)
        return {value};
    if (value->items.empty())
        reject(key, "'{}' is an empty list", key);
    std::vector<const Yaml*> items;
    for (const auto& item : value->items)
        items.push_back(item.get());
    return items;
}

std::optional<std::string> Fields::scalar(std::string_view key, const Yaml& value,
                                          const Normalizer& normalize) {
    try {
        if (value.kind == Yaml::Kind::null)
            throw Error("it has no value");
        if (value.kind != Yaml::Kind::scalar)
            throw Error("it must be a single value");
        if (is_in('\0', value.text))
            throw Error("it holds a NUL character");
        return normalize ? normalize(std::string(trim(value.text))) : value.text;
    } catch (const Error& error) {
        problems_.add(value.position, "{}: {}", key, error.what());
        return std::nullopt;
    }
}

std::optional<std::string> Fields::text(std::string_view key, const Normalizer& normalize) {
    const auto* value = raw(key);
    auto result = value ? scalar(key, *value, normalize) : std::nullopt;
    if (result)
        values_.emplace_back(key, *result);
    return result;
}

std::optional<std::string> Fields::verbatim(std::string_view key, const Normalizer& normalize) {
    return text(key, [&](const std::string& /*trimmed*/) { return normalize(raw(key)->text); });
}

Strings Fields::texts(std::string_view key, const Normalizer& normalize) {
    Strings results;
    for (const auto* item : one_or_list(key))
        if (auto result = scalar(key, *item, normalize))
            results.push_back(std::move(*result));
    if (!results.empty())
        values_.emplace_back(key, results);
    return results;
}

std::optional<Strings> Fields::exact_texts(std::string_view key, const Normalizer& normalize) {
    const auto* value = raw(key);
    if (!value)
        return std::nullopt;
    if (value->kind != Yaml::Kind::list || !value->items.empty())
        return texts(key, normalize);
    note_value(key, Strings());
    return Strings();
}

std::optional<std::string> Fields::choice(std::string_view key, const Strings& choices) {
    return text(key, [&](const std::string& given) {
        if (!is_in(lower(given), choices))
            throw Error("'{}' is not one of {}{}", given, join(choices), did_you_mean(given, choices));
        return lower(given);
    });
}

std::optional<bool> Fields::flag(std::string_view key) {
    const auto word = text(key, [](const std::string& given) {
        if (!is_one_of(lower(given), {"true", "yes", "on", "false", "no", "off"}))
            throw Error("'{}' is neither true nor false{}", given, did_you_mean(given, {"true", "false"}));
        return lower(given);
    });
    if (!word)
        return std::nullopt;
    const bool value = is_one_of(*word, {"true", "yes", "on"});
    values_.back().second = value;
    return value;
}

std::optional<std::uint64_t> Fields::number(std::string_view key, std::uint64_t most) {
    const auto digits = text(key, [&](const std::string& given) {
        const auto value = to_number<std::uint64_t>(given);
        if (!value || *value > most)
            throw Error("'{}' is not a whole number from 0 to {}", given, most);
        if (given.starts_with('0') && *value > 7)
            throw Error("'{}' is octal to some YAML readers; drop the leading zero", given);
        return given;
    });
    if (!digits)
        return std::nullopt;
    const auto value = to_number<std::uint64_t>(*digits);
    values_.back().second = *value;
    return value;
}

std::optional<Seconds> Fields::seconds(std::string_view key) {
    const auto digits = text(key, [](const std::string& given) {
        const double value = to_number<double>(given).value_or(0);
        if (!(value > 0 && Seconds(value) <= longest_timer))
            throw Error("'{}' is not a number of seconds above 0 and up to {:g}", given,
                        longest_timer.count());
        return given;
    });
    if (!digits)
        return std::nullopt;
    values_.pop_back();
    return Seconds(*to_number<double>(*digits));
}

std::optional<net::Address> Fields::address(std::string_view key) {
    return net::Address::parse(text(key, as_address).value_or(""));
}

std::optional<net::Prefix> Fields::prefix(std::string_view key) {
    return net::Prefix::parse(text(key, as_prefix).value_or(""));
}

std::string as_address(const std::string& text) {
    if (const auto address = net::Address::parse(text))
        return address->str();
    throw Error("'{}' is not an IP address{}", text, net::Prefix::parse(text) ? "; drop the /length" : "");
}

std::string as_prefix(const std::string& text) {
    const auto prefix = net::Prefix::parse(text);
    if (!prefix)
        throw Error("'{}' is not an IP prefix", text);
    if (prefix->address().is_unspecified() && !contains(text, "/"))
        throw Error("'{0}' needs a length; the default route is {0}/0", text);
    return prefix->str();
}

std::string as_vrf(const std::string& text) {
    if (text == "all")
        throw Error("'all' is not a VRF; write one entry for each");
    if (!is_plain_name(text, "-_.") || text.size() > 255)
        throw Error("'{}' is not a VRF name, which has letters, digits, '-', '_' and '.'", text);
    return text;
}

std::string as_neighbor(const std::string& text) {
    const bool is_interface = is_plain_name(text, "-_./") && text.size() <= 64 &&
                              std::isalpha(static_cast<unsigned char>(text[0])) != 0;
    return is_interface ? text : as_address(text);
}

std::string as_community(const std::string& text) {
    if (auto community = net::normalize_community(text))
        return *community;
    throw Error("'{}' is not a community (a:b, a:b:c or a well-known name){}", text,
                did_you_mean(text, net::well_known_community_names()));
}

std::string as_as_path(const std::string& text) {
    if (text.find_first_not_of("0123456789 \t{},()[].") != std::string::npos)
        throw Error("'{}' is not a list of AS numbers with spaces between them", text);
    return net::normalize_as_path(text);
}

} // namespace netdryrun::input

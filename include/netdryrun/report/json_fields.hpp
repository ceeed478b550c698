#pragma once

#include "netdryrun/report/json.hpp"

#include <tuple>

/// Writes and reads a struct as a JSON object, from one list of its fields. A field that a stored document
/// lacks keeps its default, so that one from an older release still opens.
namespace netdryrun::report {

/// How a field is written while it has its default value.
enum class IfEmpty { written, null, left_out };

template <class Owner, class Value>
struct Field {
    std::string_view key;
    Value Owner::*member;
    IfEmpty if_empty;
};

/// A field that follows from the others, and so is only written.
template <class Compute>
struct Derived {
    std::string_view key;
    Compute compute;
};

template <class Owner, class Value>
constexpr auto field(std::string_view key, Value Owner::*member, IfEmpty if_empty = IfEmpty::written) {
    return Field<Owner, Value>{key, member, if_empty};
}

template <class Compute>
constexpr auto derived(std::string_view key, Compute compute) {
    return Derived<Compute>{key, compute};
}

/// Specialize this for a struct, as a tuple of `field` and `derived` in the order of writing.
template <class Struct>
inline constexpr std::nullptr_t fields_of = nullptr;

/// `write` gives a value's JSON, and `read` takes it back or throws. Specialize this for a type that is no
/// struct.
template <class Value>
struct JsonForm {
    static boost::json::object write(const Value& owner) {
        boost::json::object object;
        std::apply([&](const auto&... each) { (write_field(each, owner, object), ...); }, fields_of<Value>);
        return object;
    }

    static Value read(const boost::json::value& json) {
        Value owner{};
        std::apply([&](const auto&... each) { (read_field(each, json.as_object(), owner), ...); },
                   fields_of<Value>);
        return owner;
    }

private:
    template <class Owner, class Member>
    static void write_field(const Field<Owner, Member>& field, const Value& owner,
                            boost::json::object& object) {
        const auto& value = owner.*field.member;
        if (field.if_empty == IfEmpty::written || !is_empty(value))
            object[field.key] = JsonForm<Member>::write(value);
        else if (field.if_empty == IfEmpty::null)
            object[field.key] = nullptr;
    }

    template <class Compute>
    static void write_field(const Derived<Compute>& field, const Value& owner, boost::json::object& object) {
        object[field.key] = field.compute(owner);
    }

    template <class Owner, class Member>
    static void read_field(const Field<Owner, Member>& field, const boost::json::object& object,
                           Value& owner) {
        if (const auto* json = object.if_contains(field.key); json && !json->is_null())
            owner.*field.member = JsonForm<Member>::read(*json);
    }

    template <class Compute>
    static void read_field(const Derived<Compute>& /*field*/, const boost::json::object& /*object*/,
                           Value& /*owner*/) {}

    template <class Member>
    static bool is_empty(const Member& value) {
        if constexpr (requires { value.empty(); })
            return value.empty();
        else if constexpr (requires { !value; })
            return !value;
        else if constexpr (requires { Member::zero(); })
            return value == Member::zero();
        else
            return false;
    }
};

template <>
struct JsonForm<bool> {
    static bool write(bool value) { return value; }
    static bool read(const boost::json::value& json) { return json.as_bool(); }
};

template <std::integral Number>
struct JsonForm<Number> {
    static Number write(Number value) { return value; }
    static Number read(const boost::json::value& json) { return json.to_number<Number>(); }
};

template <>
struct JsonForm<std::string> {
    static boost::json::value write(const std::string& text) { return to_json(text); }
    static std::string read(const boost::json::value& json) { return std::string(json.as_string()); }
};

template <>
struct JsonForm<Seconds> {
    static double write(Seconds time) { return rounded(time); }
    static Seconds read(const boost::json::value& json) { return Seconds(json.to_number<double>()); }
};

template <>
struct JsonForm<Status> {
    static boost::json::value write(Status status) { return to_json(name_of(status)); }
    static Status read(const boost::json::value& json) { return status_named(json.as_string()); }
};

template <class Value>
struct JsonForm<std::optional<Value>> {
    static boost::json::value write(const std::optional<Value>& value) {
        return value ? boost::json::value(JsonForm<Value>::write(*value)) : boost::json::value();
    }
    static Value read(const boost::json::value& json) { return JsonForm<Value>::read(json); }
};

template <class Value>
struct JsonForm<std::shared_ptr<const Value>> {
    static auto write(const std::shared_ptr<const Value>& value) { return JsonForm<Value>::write(*value); }
    static auto read(const boost::json::value& json) {
        return std::make_shared<Value>(JsonForm<Value>::read(json));
    }
};

template <class Item>
struct JsonForm<std::vector<Item>> {
    static boost::json::array write(const std::vector<Item>& items) {
        boost::json::array array;
        array.reserve(items.size());
        for (const auto& item : items)
            array.emplace_back(JsonForm<Item>::write(item));
        return array;
    }

    static std::vector<Item> read(const boost::json::value& json) {
        std::vector<Item> items;
        for (const auto& item : json.as_array())
            items.push_back(JsonForm<Item>::read(item));
        return items;
    }
};

/// For pairs of a key and a value, as an object.
template <class Entries, class Value>
struct KeyedForm {
    static boost::json::object write(const Entries& entries) {
        boost::json::object object;
        for (const auto& [key, value] : entries)
            object[valid_utf8(key)] = JsonForm<Value>::write(value);
        return object;
    }

    static Entries read(const boost::json::value& json) {
        Entries entries;
        for (const auto& entry : json.as_object())
            entries.insert(entries.end(), {std::string(entry.key()), JsonForm<Value>::read(entry.value())});
        return entries;
    }
};

template <class Value>
struct JsonForm<std::map<std::string, Value>> : KeyedForm<std::map<std::string, Value>, Value> {};

} // namespace netdryrun::report

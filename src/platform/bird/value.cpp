#include "netdryrun/platform/bird/value.hpp"

#include "netdryrun/base/text.hpp"

#include <fnmatch.h>

namespace netdryrun::platform::bird {
namespace {

using ValueKind = Value::Kind;

// How many leading bits two prefixes share.
int common_length(const net::Prefix& a, const net::Prefix& b) {
    int length = std::min(a.length(), b.length());
    while (length > 0 && !net::Prefix(a.address(), length).contains(b.address()))
        --length;
    return length;
}

// Unlike a prefix list's entry, a pattern can match prefixes that are shorter than its own.
bool fits_pattern(const net::Prefix& prefix, const Value& pattern) {
    const auto length = static_cast<std::uint64_t>(prefix.length());
    const auto own = static_cast<std::uint64_t>(pattern.prefix.length());
    const auto lengths = pattern.ranges.empty() ? Value::Range{own, own} : pattern.ranges.front();
    return prefix.is_v6() == pattern.prefix.is_v6() && length >= lengths.first && length <= lengths.last &&
           (prefix.contains(pattern.prefix.address()) || pattern.prefix.contains(prefix.address()));
}

std::optional<bool> fits_item(const Value& value, const Value& item) {
    if (value.kind != item.kind || value.kind == ValueKind::unknown)
        return std::nullopt;
    if (value.kind == ValueKind::prefix)
        return fits_pattern(value.prefix, item);
    if (value.kind != ValueKind::numbers)
        return value.text == item.text && value.prefix == item.prefix;
    return std::ranges::equal(value.ranges, item.ranges, [](Value::Range part, Value::Range range) {
        return part.first >= range.first && part.first <= range.last;
    });
}

Membership find_among(const Value& value, const Value::Items& items) {
    Membership result{false};
    for (const auto& item : items) {
        const auto fits = fits_item(value, item);
        if (fits == true)
            return {true, &item};
        if (!fits)
            result.holds.reset();
    }
    if (value.kind == ValueKind::prefix && !items.empty())
        result.item = &*std::ranges::max_element(items, {}, [&](const Value& item) {
            return item.prefix.is_v6() == value.prefix.is_v6() ? common_length(item.prefix, value.prefix)
                                                               : -1;
        });
    return result;
}

std::optional<bool> fits_mask(const Value::Items& path, const Value::Items& mask) {
    std::vector<bool> reached(path.size() + 1); // By how much of the path the mask so far can take.
    reached[0] = true;
    for (const auto& item : mask) {
        std::vector<bool> next(reached.size());
        for (std::size_t i = 0; i < reached.size(); ++i) {
            if (item.kind == ValueKind::text)
                next[i] = reached[i] || (i > 0 && next[i - 1]);
            else if (i > 0 && reached[i - 1]) {
                const auto fits = item.kind == ValueKind::set ? find_among(path[i - 1], *item.items).holds
                                                              : fits_item(path[i - 1], item);
                if (!fits)
                    return std::nullopt;
                next[i] = *fits;
            }
        }
        reached = std::move(next);
    }
    return static_cast<bool>(reached.back());
}

Value changed_list(const Value& list, std::string_view name, const Value& argument) {
    auto items = *list.items;
    if (name == "prepend" || name == "add") {
        if (argument.kind != ValueKind::numbers)
            return {};
        if (name == "prepend" || find_among(argument, items).holds != true)
            items.insert(name == "add" ? items.end() : items.begin(), argument);
        return Value::of_items(ValueKind::list, std::move(items));
    }
    const auto patterns = argument.items ? *argument.items : Value::Items{argument};
    bool is_known = true;
    std::erase_if(items, [&](const Value& item) {
        const auto holds = find_among(item, patterns).holds;
        is_known &= holds.has_value();
        return holds == (name == "delete");
    });
    return is_known ? Value::of_items(ValueKind::list, std::move(items)) : Value();
}

Value list_method(const Value& list, std::string_view name, const Value& argument) {
    const auto& items = *list.items;
    if (name == "len")
        return Value::of_number(items.size());
    if (is_one_of(name, {"first", "last", "last_nonaggregated"}))
        return items.empty() ? Value::of_number(0) : name == "first" ? items.front() : items.back();
    if (name == "empty")
        return Value::of_items(ValueKind::list, {});
    return is_one_of(name, {"prepend", "add", "delete", "filter"}) ? changed_list(list, name, argument)
                                                                   : Value();
}

} // namespace

Value Value::of_truth(std::optional<bool> truth, const net::ConfigLine* cause) {
    return truth ? Value{.kind = Kind::boolean, .text = *truth ? "true" : "false", .cause = cause} : Value();
}

Value Value::of_address(const net::Address& address) {
    return {.kind = Kind::address, .prefix = {address, address.bits()}};
}

Value Value::of_items(Kind kind, Items items) {
    return {.kind = kind, .items = std::make_shared<const Items>(std::move(items))};
}

std::optional<bool> Value::truth() const {
    return kind == Kind::boolean ? std::optional(text == "true") : std::nullopt;
}

std::optional<std::uint64_t> Value::number() const {
    return kind == Kind::numbers && ranges.size() == 1 ? std::optional(ranges[0].first) : std::nullopt;
}

std::string Value::str() const {
    if (kind == Kind::address || kind == Kind::prefix)
        return kind == Kind::address ? prefix.address().str() : prefix.str();
    Strings parts;
    for (const auto& range : ranges)
        parts.push_back(std::to_string(range.first));
    return kind == Kind::numbers ? join(parts, ":") : text;
}

Membership match(const Value& left, const Value& right) {
    const bool is_in_network = left.kind == ValueKind::address || left.kind == ValueKind::prefix;
    if (is_in_network && right.kind == ValueKind::prefix)
        return {left.prefix.length() >= right.prefix.length() &&
                right.prefix.contains(left.prefix.address())};
    if (left.kind == ValueKind::text && right.kind == ValueKind::text)
        return {fnmatch(right.text.c_str(), left.text.c_str(), 0) == 0};
    if (!right.items)
        return {};
    if (left.kind != ValueKind::list)
        return left.kind == ValueKind::unknown ? Membership() : find_among(left, *right.items);
    if (right.kind == ValueKind::mask)
        return {fits_mask(*left.items, *right.items)};
    Membership result{false};
    for (const auto& own : *left.items) {
        const auto found = find_among(own, *right.items);
        if (found.holds == true)
            return {true, own.cause ? &own : found.item};
        if (!found.holds)
            result.holds.reset();
    }
    return result;
}

Value operate(const Value& left, std::string_view sign, const Value& right) {
    if (sign == "=" || sign == "!=") {
        const bool is_comparable = left.kind == right.kind && left.kind != ValueKind::unknown && !left.items;
        return is_comparable ? Value::of_truth((left.str() == right.str()) == (sign == "=")) : Value();
    }
    if (!left.number() || !right.number())
        return {};
    const auto a = static_cast<std::uint32_t>(*left.number()),
               b = static_cast<std::uint32_t>(*right.number());
    if (sign[0] == '<' || sign[0] == '>')
        return Value::of_truth(a == b ? sign.size() == 2 : (a < b) == (sign[0] == '<'));
    if (sign == "/")
        return b == 0 ? Value() : Value::of_number(a / b);
    return Value::of_number(sign == "+" ? a + b : sign == "-" ? a - b : a * b);
}

Value apply_method(const Value& value, std::string_view name, const Value& argument) {
    const auto& prefix = value.prefix;
    if (value.kind == ValueKind::list)
        return list_method(value, name, argument);
    if (value.kind == ValueKind::prefix && name == "len")
        return Value::of_number(static_cast<std::uint64_t>(prefix.length()));
    if (value.kind == ValueKind::prefix && name == "ip")
        return Value::of_address(prefix.address());
    if (value.kind == ValueKind::prefix && name == "type")
        return Value::of_text(prefix.is_v6() ? "NET_IP6" : "NET_IP4");
    if (value.kind == ValueKind::address && name == "is_v4")
        return Value::of_truth(!prefix.is_v6());
    if (const auto length = argument.number(); value.kind == ValueKind::address && name == "mask" && length &&
                                               std::cmp_less_equal(*length, prefix.length()))
        return Value::of_address(net::Prefix(prefix.address(), static_cast<int>(*length)).address());
    const std::size_t part = name == "asn" ? 0 : name == "data2" ? 2 : 1;
    if (value.kind == ValueKind::numbers && is_one_of(name, {"asn", "data", "data1", "data2"}) &&
        part < value.ranges.size())
        return Value::of_number(value.ranges[part].first);
    return {};
}

} // namespace netdryrun::platform::bird

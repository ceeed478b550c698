#pragma once

#include "netdryrun/net/address.hpp"
#include "netdryrun/net/settings.hpp"

#include <memory>
#include <vector>

namespace netdryrun::platform::bird {

/// A value in BIRD's filter language, as far as it can be known outside BIRD.
struct Value {
    enum class Kind {
        unknown,
        boolean,
        numbers, ///< One, or the parts of a community. In a set each can be a range.
        text,    ///< Also a constant such as RTS_BGP.
        address,
        prefix, ///< In a set, its one range is of lengths.
        set,
        list, ///< An AS path, or communities.
        mask, ///< For an AS path. Its items are numbers, sets, and a text for each `*`.
    };
    struct Range {
        std::uint64_t first = 0, last = 0;
    };
    using Items = std::vector<Value>;

    Kind kind = Kind::unknown;
    std::vector<Range> ranges;
    std::string text;
    net::Prefix prefix;
    std::shared_ptr<const Items> items;
    const net::ConfigLine* cause = nullptr; ///< The line that made it so, where one stands out.

    static Value of_truth(std::optional<bool> truth, const net::ConfigLine* cause = nullptr);
    static Value of_number(std::uint64_t number) { return {Kind::numbers, {{number, number}}}; }
    static Value of_text(std::string text) { return {.kind = Kind::text, .text = std::move(text)}; }
    static Value of_prefix(const net::Prefix& prefix) { return {.kind = Kind::prefix, .prefix = prefix}; }
    static Value of_address(const net::Address& address);
    static Value of_items(Kind kind, Items items);

    std::optional<bool> truth() const;
    std::optional<std::uint64_t> number() const;
    /// A number, a community with colons, an address, a prefix or a text. Empty for any other.
    std::string str() const;
};

struct Membership {
    std::optional<bool> holds;
    /// The item of a set or list that matched, or else the prefix of a set that comes nearest.
    const Value* item = nullptr;
};

/// `left ~ right`
Membership match(const Value& left, const Value& right);

/// A comparison, or arithmetic.
Value operate(const Value& left, std::string_view sign, const Value& right);

/// `value.name(argument)`, also for those that are written `name(value, argument)`.
Value apply_method(const Value& value, std::string_view name, const Value& argument);

} // namespace netdryrun::platform::bird

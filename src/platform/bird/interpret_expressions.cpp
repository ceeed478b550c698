#include "netdryrun/platform/bird/interpreter.hpp"

namespace netdryrun::platform::bird {
namespace {

constexpr Value::Range any_number{0, std::numeric_limits<std::uint32_t>::max()};

Value number_written(std::string_view text) {
    constexpr int decimal = 10, hexadecimal = 16;
    const bool is_hexadecimal = text.starts_with("0x");
    text.remove_prefix(is_hexadecimal ? 2 : 0);
    std::uint32_t number = 0;
    const auto* end = text.data() + text.size();
    const auto [stop, error] =
        std::from_chars(text.data(), end, number, is_hexadecimal ? hexadecimal : decimal);
    return error == std::errc() && stop == end ? Value::of_number(number) : Value();
}

} // namespace

Value Interpreter::constant_at(std::size_t token) {
    next_ = token;
    try {
        return primary();
    } catch (const Unfollowable&) {
        return {};
    }
}

// `&&` and `||` bind equally in BIRD.
Value Interpreter::expression() {
    auto left = comparison();
    while (peek() == "&&" || peek() == "||") {
        const bool decisive = peek() == "||";
        ++next_;
        Value right;
        branch(left.truth() != decisive, [&] { right = comparison(); });
        if (left.truth() == decisive || (!left.truth() && right.truth() != decisive))
            continue;
        if (!right.cause && right.truth() != decisive)
            right.cause = left.cause;
        left = std::move(right);
    }
    return left;
}

Value Interpreter::comparison() {
    auto left = arithmetic(false);
    const auto sign = peek();
    if (!is_one_of(sign, {"=", "!=", "<", "<=", ">", ">=", "~", "!~"}))
        return left;
    ++next_;
    const auto right = arithmetic(false);
    return sign.ends_with('~') ? test_membership(left, right, sign == "!~") : operate(left, sign, right);
}

Value Interpreter::test_membership(const Value& left, const Value& right, bool is_negated) {
    const auto [holds, item] = is_running() ? match(left, right) : Membership();
    if (!holds)
        return {};
    if (*holds && item && item->kind == Value::Kind::prefix &&
        (!closest_match_ || item->prefix.length() >= closest_match_->prefix.length()))
        closest_match_ = *item;
    return Value::of_truth(*holds != is_negated, item ? item->cause : nullptr);
}

Value Interpreter::arithmetic(bool is_product) {
    const auto operand = [&] { return is_product ? term() : arithmetic(true); };
    auto left = operand();
    for (auto sign = peek(); is_product ? sign == "*" || sign == "/" : sign == "+" || sign == "-";
         sign = peek()) {
        ++next_;
        left = operate(left, sign, operand());
    }
    return left;
}

Value Interpreter::term() {
    const Descent descent(*this);
    if (take("!")) {
        const auto operand = term();
        return operand.truth() ? Value::of_truth(!*operand.truth(), operand.cause) : Value();
    }
    auto value = primary();
    while (take(".")) {
        const auto method = peek();
        ++next_;
        auto given = peek() == "(" ? arguments() : Value::Items();
        given.resize(1);
        value = apply_method(value, method, given[0]);
    }
    return value;
}

Value Interpreter::primary() {
    const Descent descent(*this);
    if (next_ >= document_.tokens.size())
        throw Unfollowable();
    if (take("("))
        return tuple();
    if (take("["))
        return set();
    if (take("[="))
        return mask();
    return document_.tokens[next_].kind == Token::Kind::word ? named() : literal();
}

Value Interpreter::literal() {
    const auto& token = document_.tokens[next_++];
    if (token.kind == Token::Kind::number)
        return number_written(token.written);
    if (token.kind == Token::Kind::text)
        return Value::of_text(token.value());
    if (token.kind != Token::Kind::address)
        throw Unfollowable();
    if (!take("/"))
        return Value::of_address(net::Address::parse(token.written).value());
    const auto prefix = net::Prefix::parse(token.written + '/' + primary().str());
    return prefix ? Value::of_prefix(*prefix) : Value();
}

Value Interpreter::named() {
    const auto name = document_.tokens[next_++].value();
    if (peek() == "(") {
        auto given = arguments();
        if (const auto* function = or_empty(program_.functions, name))
            return is_running() ? call(*function, given) : Value();
        given.resize(2);
        if (name == "defined")
            return given[0].kind == Value::Kind::unknown ? Value() : Value::of_truth(true);
        return apply_method(given[0], name, given[1]);
    }
    if (name == "true" || name == "false")
        return Value::of_truth(name == "true");
    for (const auto* variables : {&locals_, &attributes_})
        if (variables->contains(name))
            return variables->at(name);
    if (program_.constants.contains(name))
        return constant(name);
    return name.starts_with("RTS_") || name.starts_with("NET_") ? Value::of_text(name) : Value();
}

// define NAME = ...
Value Interpreter::constant(const std::string& name) {
    // It is entered first, in case it names itself.
    const auto [entry, is_new] = program_.constant_values.try_emplace(name);
    if (is_new) {
        const auto resume = std::exchange(next_, program_.constants.at(name)->begin + 3);
        const auto flow = std::exchange(flow_, Flow::goes_on);
        entry->second = expression();
        flow_ = flow;
        next_ = resume;
    }
    return entry->second;
}

Value::Items Interpreter::arguments() {
    Value::Items values;
    for (expect("("); !take(")"); take(","))
        values.push_back(expression());
    return values;
}

// After its bracket: one expression, or the parts of a community.
Value Interpreter::tuple() {
    auto value = range();
    while (take(",")) {
        const auto part = range();
        if (value.kind == Value::Kind::numbers && part.number())
            value.ranges.push_back(part.ranges[0]);
        else
            value = {};
    }
    expect(")");
    return value;
}

Value Interpreter::range() {
    if (take("*"))
        return {Value::Kind::numbers, {any_number}};
    auto first = expression();
    if (!take(".."))
        return first;
    const auto last = expression();
    if (!first.number() || !last.number())
        return {};
    first.ranges[0].last = *last.number();
    return first;
}

Value Interpreter::set() {
    Value::Items items;
    for (; !take("]"); take(",")) {
        const auto* line = line_here();
        // A plus after a prefix is no addition.
        const auto start = next_;
        auto item = primary();
        const auto length = static_cast<std::uint64_t>(item.prefix.length());
        if (item.kind != Value::Kind::prefix) {
            next_ = start;
            item = range();
        } else if (take("+")) {
            item.ranges = {{length, any_number.last}};
        } else if (take("-")) {
            item.ranges = {{0, length}};
        } else if (take("{")) {
            const auto shortest = primary().number();
            expect(",");
            item.ranges = {{shortest.value_or(0), primary().number().value_or(0)}};
            expect("}");
        }
        item.cause = line;
        items.push_back(std::move(item));
    }
    return Value::of_items(Value::Kind::set, std::move(items));
}

Value Interpreter::mask() {
    Value::Items items;
    while (!take("=]")) {
        if (take("*")) {
            items.push_back(Value::of_text("*"));
        } else if (take("?")) {
            items.push_back({Value::Kind::numbers, {any_number}});
        } else if (take("+")) { // Repetition is not modelled.
            items.insert(items.begin(), Value());
        } else if (items.push_back(primary()); take("..") && items.back().number()) {
            items.back().ranges[0].last = primary().number().value_or(0);
        }
    }
    return Value::of_items(Value::Kind::mask, std::move(items));
}

} // namespace netdryrun::platform::bird

#include "netdryrun/platform/bird/interpreter.hpp"

#include <fmt/format.h>

namespace netdryrun::platform::bird {

Program::Program(Document parsed) : document(std::move(parsed)) {
    for (const auto& statement : document.statements) {
        const auto keyword = document.word(statement, 0), name = document.word(statement, 1);
        if (keyword == "define")
            constants[name] = &statement;
        else if (is_one_of(keyword, {"function", "filter"}) && statement.has_block())
            (keyword == "filter" ? filters : functions)[name] = &statement;
    }
}

bool Interpreter::take(std::string_view token) {
    const bool is_there = peek() == token;
    next_ += is_there ? 1 : 0;
    return is_there;
}

void Interpreter::expect(std::string_view token) {
    if (!take(token))
        throw Unfollowable();
}

const net::ConfigLine* Interpreter::line_here() const {
    return &document_.lines[document_.tokens[std::min(next_, document_.tokens.size() - 1)].line];
}

void Interpreter::branch(bool is_taken, const std::function<void()>& parse) {
    const bool skips = is_running() && !is_taken;
    if (skips)
        flow_ = Flow::skips;
    parse();
    if (skips)
        flow_ = Flow::goes_on;
}

bool Interpreter::apply(const Statement& policy) {
    flow_ = Flow::goes_on;
    guard_ = {};
    could_accept_ = nullptr;
    locals_.clear();
    next_ = policy.begin;
    try {
        run_policy(policy);
    } catch (const Unfollowable&) {
        could_reject_ = trace_.line = line_here();
        flow_ = Flow::accepts;
    }
    trace_.permits = flow_ == Flow::accepts;
    trace_.doubt = trace_.permits ? could_reject_ : could_accept_;
    if (trace_.permits && closest_match_)
        trace_.line = closest_match_->cause;
    return trace_.permits;
}

void Interpreter::run_policy(const Statement& policy) {
    const auto* own_line = line_here();
    ++next_;
    if (peek() == "all" || peek() == "none") {
        const auto* earlier = trace_.line;
        decide(peek() == "all");
        if (earlier && flow_ == Flow::accepts) // A filter before this says more.
            trace_.line = earlier;
    } else if (take("where")) {
        const auto condition = expression();
        guard_ = {own_line, condition.cause};
        if (!condition.truth() && !could_reject_)
            could_reject_ = own_line;
        decide(condition.truth().value_or(true));
    } else {
        expect("filter");
        const auto* filter =
            policy.has_block() ? &policy : or_empty(program_.filters, document_.word(policy, 2));
        if (!filter)
            throw Unfollowable();
        next_ = filter->head_end;
        statement();
        if (!is_running())
            return;
        flow_ = Flow::rejects;
        trace_.line = &document_.lines[document_.tokens[filter->begin].line];
        trace_.reason = fmt::format("'{}' ends without accepting them", document_.line_of(*filter).text);
    }
}

void Interpreter::decide(bool accepts) {
    if (!is_running())
        return;
    const auto* line = guard_.line ? guard_.line : line_here();
    flow_ = accepts ? Flow::accepts : Flow::rejects;
    trace_.line = guard_.cause && !accepts ? guard_.cause : line;
    trace_.reason = accepts ? "" : fmt::format("'{}' rejects them", one_line(line->text));
    if (trace_.line != line)
        trace_.reason += fmt::format(", by '{}'", one_line(trace_.line->text));
}

void Interpreter::statement() {
    const Descent descent(*this);
    if (take("{")) {
        while (!take("}"))
            statement();
    } else if (peek() == "if") {
        conditional();
    } else if (peek() == "case") {
        selection();
    } else if (take("for")) {
        loop();
    } else if (!take(";")) {
        simple_statement();
        while (!take(";")) // What is printed, or not modelled.
            if (next_++ >= document_.tokens.size())
                throw Unfollowable();
    }
}

// What was skipped for want of knowledge matters only if it could have ended the filter the other way. A tag
// may have the route rejected further on.
void Interpreter::note_doubt(const net::ConfigLine* test, std::size_t begin) {
    for (auto i = begin; i < next_; ++i) {
        const auto word = document_.at(i);
        if (!could_accept_ && word == "accept")
            could_accept_ = test;
        if (!could_reject_ && is_one_of(word, {"reject", "add"}))
            could_reject_ = test;
        doubtful_returns_ += word == "return" ? 1 : 0;
    }
}

void Interpreter::conditional() {
    const auto* line = line_here();
    ++next_;
    const auto condition = expression();
    const bool is_doubtful = is_running() && !condition.truth();
    expect("then");
    if (is_running() && condition.cause)
        last_miss_ = condition.cause;
    const auto outer = std::exchange(guard_, {line, condition.cause});
    const auto begin = next_;
    branch(condition.truth() == true, [this] { statement(); });
    if (take("else"))
        branch(condition.truth() != true, [this] { statement(); });
    if (is_doubtful)
        note_doubt(line, begin);
    guard_ = outer;
}

bool Interpreter::is_at_label() const {
    auto ahead = std::size_t{0};
    while (!is_one_of(peek(ahead), {":", ";", "{", "}", ""}))
        ++ahead;
    return peek(ahead) == ":";
}

void Interpreter::selection() {
    const auto* line = line_here();
    ++next_;
    const auto subject = expression();
    const bool is_doubtful = is_running() && subject.kind == Value::Kind::unknown;
    const auto outer = guard_;
    const auto begin = next_;
    expect("{");
    for (bool is_settled = is_doubtful; !take("}");) {
        guard_ = {line_here()};
        bool applies = take("else");
        for (bool has_more = !applies; has_more; has_more = take(","))
            applies |= match(subject, Value::of_items(Value::Kind::set, {range()})).holds == true;
        expect(":");
        branch(applies && !is_settled, [this] {
            while (peek() != "}" && !is_at_label())
                statement();
        });
        is_settled |= applies;
    }
    if (is_doubtful)
        note_doubt(line, begin);
    guard_ = outer;
}

// for int asn in bgp_path do ...
void Interpreter::loop() {
    const auto* line = line_here();
    next_ += peek(1) == "in" ? 0 : 1;
    const std::string name(peek());
    ++next_;
    expect("in");
    const auto list = expression();
    expect("do");
    const auto body = next_;
    for (const auto& item : list.items&& is_running() ? *list.items : Value::Items()) {
        locals_[name] = item;
        statement();
        next_ = body;
    }
    branch(false, [this] { statement(); });
    if (is_running() && !list.items)
        note_doubt(line, body);
}

void Interpreter::simple_statement() {
    const auto begin = next_;
    const auto is_word = [this](std::size_t place) {
        return place < document_.tokens.size() && document_.tokens[place].kind == Token::Kind::word;
    };
    if (is_one_of(peek(), {"accept", "reject", "error"}))
        return decide(peek() == "accept");
    if (is_one_of(peek(), {"print", "printn", "unset"}))
        return;
    if (take("return")) {
        auto value = peek() == ";" ? Value() : expression();
        if (!is_running())
            return;
        // `return true` under a test says what the test said, and `return false` after it why it failed.
        if (!value.cause && value.truth())
            value.cause = guard_.cause ? guard_.cause : guard_.line ? guard_.line : last_miss_;
        returned_ = std::move(value);
        flow_ = Flow::returns;
        return;
    }
    while (is_word(next_ + 1)) // The type, in a declaration.
        ++next_;
    const std::string name(peek());
    if (peek(1) == "=") {
        next_ += 2;
        const auto value = expression();
        assign(name, value, value.str(), begin);
    } else if (peek(1) == ".") {
        const std::string method(peek(2));
        next_ += 3;
        auto argument = peek() == "(" ? arguments() : Value::Items();
        argument.resize(1);
        // Where a community comes from is the cause of whatever a later test of it does.
        argument[0].cause = guard_.cause ? guard_.cause : guard_.line;
        const auto& old = or_empty(name.starts_with("bgp_") ? attributes_ : locals_, name);
        assign(name, apply_method(old, method, argument[0]),
               is_one_of(method, {"add", "prepend"}) ? argument[0].str() : "", begin);
    } else if (peek(1) == "(") {
        expression();
    }
}

void Interpreter::assign(const std::string& name, Value value, const std::string& argument,
                         std::size_t begin) {
    using net::Setting;
    static const std::map<std::string, Setting> settings{
        {"bgp_local_pref", Setting::local_pref}, {"bgp_med", Setting::med},
        {"bgp_path", Setting::prepends},         {"bgp_next_hop", Setting::next_hop},
        {"bgp_community", Setting::communities}, {"bgp_large_community", Setting::large_communities}};
    if (!is_running())
        return;
    (name.starts_with("bgp_") || attributes_.contains(name) ? attributes_ : locals_)[name] = std::move(value);
    if (!settings.contains(name) || argument.empty())
        return;
    const bool adds = name.ends_with("community");
    auto line = document_.line_of({begin, next_, next_}, adds ? argument + " additive" : argument);
    const auto kept = program_.action_lines.try_emplace({begin, argument}, std::move(line)).first;
    trace_.actions.emplace_back(settings.at(name), &kept->second);
}

// function name(int a; prefix set b) { ... }
Value Interpreter::call(const Statement& function, const Value::Items& arguments) {
    Variables parameters;
    for (auto i = function.begin + 3; i < function.head_end && document_.at(i - 1) != ")"; ++i)
        if (is_one_of(document_.at(i + 1), {";", ",", ")"}) && parameters.size() < arguments.size())
            parameters.emplace(document_.at(i), arguments[parameters.size()]);
    const auto resume = std::exchange(next_, function.head_end);
    auto callers = std::exchange(locals_, std::move(parameters));
    const auto callers_doubts = std::exchange(doubtful_returns_, 0);
    const auto guard = std::exchange(guard_, {});
    returned_ = {};
    last_miss_ = nullptr;
    statement();
    next_ = resume;
    locals_ = std::move(callers);
    guard_ = guard;
    const bool is_certain = std::exchange(doubtful_returns_, callers_doubts) == 0;
    if (flow_ != Flow::returns)
        return {};
    flow_ = Flow::goes_on;
    return is_certain ? std::exchange(returned_, {}) : Value();
}

} // namespace netdryrun::platform::bird

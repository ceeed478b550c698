#pragma once

#include "netdryrun/net/policy.hpp"
#include "netdryrun/platform/bird/syntax.hpp"
#include "netdryrun/platform/bird/value.hpp"

namespace netdryrun::platform::bird {

/// A configuration, and what its names stand for.
struct Program {
    explicit Program(Document parsed);
    Program(const Program&) = delete;
    Program& operator=(const Program&) = delete;

    Document document;
    std::map<std::string, const Statement*> constants, functions, filters;

    // Worked out when they are first needed.
    mutable std::map<std::string, Value> constant_values;
    mutable std::map<std::pair<std::size_t, std::string>, net::ConfigLine> action_lines;
};

/// Follows BIRD's filters for one route, to find the line that decides about it. No verdict rests on this.
///
/// A test that needs what is not known here, such as a ROA, is taken to be false and noted as a doubt.
class Interpreter {
public:
    using Variables = std::map<std::string, Value>;

    /// The attributes go by BIRD's names for them. Any other is unknown.
    explicit Interpreter(const Program& program, Variables attributes = {})
        : program_(program), document_(program.document), attributes_(std::move(attributes)) {}

    /// The value of the constant or the bracketed expression that starts at a token.
    Value constant_at(std::size_t token);

    /// Applies an `import` or `export` statement. False if it rejects the route.
    bool apply(const Statement& policy);

    const Variables& attributes() const { return attributes_; }
    const net::Filter::Trace& trace() const { return trace_; }

private:
    class Descent;
    enum class Flow { goes_on, skips, returns, accepts, rejects };

    /// An `if`, `case` or `where` that the statement at hand depends on.
    struct Guard {
        const net::ConfigLine *line = nullptr, *cause = nullptr;
    };

    std::string_view peek(std::size_t ahead = 0) const { return document_.at(next_ + ahead); }
    bool take(std::string_view token);
    void expect(std::string_view token);
    const net::ConfigLine* line_here() const;
    bool is_running() const { return flow_ == Flow::goes_on; }
    /// Parses in any case, and carries it out only if `is_taken`.
    void branch(bool is_taken, const std::function<void()>& parse);

    // Statements.
    void run_policy(const Statement& policy);
    void statement();
    void conditional();
    void selection();
    bool is_at_label() const;
    void loop();
    void decide(bool accepts);
    void simple_statement();
    void assign(const std::string& name, Value value, const std::string& argument, std::size_t begin);
    Value call(const Statement& function, const Value::Items& arguments);
    void note_doubt(const net::ConfigLine* test, std::size_t begin);

    // Expressions, from the loosest binding on.
    Value expression();
    Value comparison();
    Value test_membership(const Value& left, const Value& right, bool is_negated);
    Value arithmetic(bool is_product);
    Value term();
    Value primary();
    Value literal();
    Value named();
    Value constant(const std::string& name);
    Value::Items arguments();
    Value tuple();
    Value range();
    Value set();
    Value mask();

    const Program& program_;
    const Document& document_;
    Variables attributes_, locals_;
    net::Filter::Trace trace_;

    std::size_t next_ = 0;
    Flow flow_ = Flow::goes_on;
    Guard guard_;
    Value returned_;
    const net::ConfigLine* last_miss_ = nullptr; // The cause of the latest test that has one.
    std::optional<Value> closest_match_; // The narrowest entry of a prefix set that the route has matched.
    const net::ConfigLine *could_accept_ = nullptr, *could_reject_ = nullptr; // The first doubt of each kind.
    int doubtful_returns_ = 0;                                                // In the function at hand.
    int depth_ = 0;
    std::size_t steps_ = 0;
};

/// The interpreter has met what it cannot parse, or has worked too long.
struct Unfollowable : std::exception {};

/// Bounds the recursion, and the work.
class Interpreter::Descent {
public:
    explicit Descent(Interpreter& interpreter) : depth_(interpreter.depth_) {
        constexpr int deepest = 200;
        constexpr std::size_t most_steps = 200'000;
        if (depth_ == deepest || ++interpreter.steps_ > most_steps + 4 * interpreter.document_.tokens.size())
            throw Unfollowable();
        ++depth_;
    }
    Descent(const Descent&) = delete;
    Descent& operator=(const Descent&) = delete;
    ~Descent() { --depth_; }

private:
    int& depth_;
};

} // namespace netdryrun::platform::bird

#pragma once

#include "netdryrun/base/error.hpp"

#include <vector>

namespace netdryrun::input {

/// Counted from 1; 0 means the file as a whole.
struct Position {
    int line = 0;
    int column = 0;

    auto operator<=>(const Position&) const = default;
};

/// `file:line:column`, or as much of it as is known.
std::string locate(const std::string& file, Position position);

struct Problem {
    std::string file;
    Position position;
    std::string message;

    std::string str() const { return locate(file, position) + ": " + message; }
    auto operator<=>(const Problem&) const = default;
};

/// Every mistake found in the input, one to a line.
class InvalidInput : public Error {
public:
    explicit InvalidInput(std::vector<Problem> problems);

    const std::vector<Problem>& problems() const { return problems_; }

private:
    std::vector<Problem> problems_;
};

/// Collects the mistakes in a file, so that one pass reports them all.
class Problems {
public:
    explicit Problems(std::string file) : file_(std::move(file)) {}

    template <class... Args>
    void add(Position position, fmt::format_string<Args...> format, Args&&... args) {
        record({file_, position, fmt::format(format, std::forward<Args>(args)...)});
    }

    /// For a mistake after which nothing more can be read.
    [[noreturn]] void stop_at(Position position, const std::string& message);

    /// Takes over the mistakes of a file that this one names.
    void include(const InvalidInput& other);

    void throw_if_any() const;
    std::size_t count() const { return found_.size(); }
    const std::string& file() const { return file_; }

private:
    void record(Problem problem);

    std::string file_;
    std::vector<Problem> found_;
};

} // namespace netdryrun::input

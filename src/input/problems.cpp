#include "netdryrun/input/problems.hpp"

#include "netdryrun/base/text.hpp"

#include <set>

namespace netdryrun::input {
namespace {

constexpr std::size_t most_problems = 1000;
constexpr std::size_t longest_message = 600;

std::string one_to_a_line(const std::vector<Problem>& problems) {
    Strings texts;
    for (const auto& problem : problems)
        texts.push_back(problem.str());
    return join(texts, "\n");
}

} // namespace

std::string locate(const std::string& file, Position position) {
    if (position.line == 0)
        return file;
    if (position.column == 0)
        return fmt::format("{}:{}", file, position.line);
    return fmt::format("{}:{}:{}", file, position.line, position.column);
}

InvalidInput::InvalidInput(std::vector<Problem> problems)
    : Error("{}", one_to_a_line(problems)), problems_(std::move(problems)) {}

void Problems::record(Problem problem) {
    problem.message = one_line(problem.message, longest_message);
    found_.push_back(std::move(problem));
    if (found_.size() == most_problems) {
        found_.push_back(
            {file_, found_.back().position, fmt::format("stopped after {} mistakes", most_problems)});
        throw_if_any();
    }
}

void Problems::stop_at(Position position, const std::string& message) {
    record({file_, position, message});
    throw InvalidInput(found_);
}

void Problems::include(const InvalidInput& other) {
    found_.insert(found_.end(), other.problems().begin(), other.problems().end());
}

void Problems::throw_if_any() const {
    if (found_.empty())
        return;
    // In file order, and once each: a mistake in an anchor is met at every alias.
    const std::set<Problem> ordered(found_.begin(), found_.end());
    throw InvalidInput({ordered.begin(), ordered.end()});
}

} // namespace netdryrun::input

#include "netdryrun/report/mutation.hpp"

namespace netdryrun::report {

std::string Mutant::str() const {
    return input::locate(file, {line, 0}) + ": " + change;
}

std::string Mutant::main_effect() const {
    if (effects.size() < 2)
        return join(effects);
    return fmt::format("{} ({})", effects.front(), counted(effects.size() - 1, "other change"));
}

std::string_view name_of(Mutant::Outcome outcome) {
    constexpr std::array names{"not_tried", "caught", "survived", "no_effect"};
    return names.at(static_cast<std::size_t>(outcome));
}

std::vector<const Mutant*> Mutation::with(Mutant::Outcome outcome) const {
    std::vector<const Mutant*> found;
    for (const auto& mutant : mutants)
        if (mutant.outcome == outcome)
            found.push_back(&mutant);
    return found;
}

void Mutation::conclude() {
    using enum Mutant::Outcome;
    if (const auto untried = with(not_tried); error.empty() && !untried.empty())
        error = fmt::format("{} could not be tried, such as {}: {}", counted(untried.size(), "mistake"),
                            untried.front()->str(), untried.front()->detail);
    inconclusive_reason.clear();
    if (!error.empty()) {
        status = Status::error;
    } else if (!with(survived).empty()) {
        status = Status::failed;
    } else if (const auto unseen = with(no_effect).size(); unseen > 0 && !not_compared.empty()) {
        status = Status::inconclusive;
        inconclusive_reason = fmt::format(
            "{} showed no effect, but not all could be seen: {}; --exclude leaves a node or a family out",
            counted(unseen, "mistake"), join_some(not_compared, 6));
    } else {
        status = Status::passed;
    }
}

void Mutation::withdraw(const std::string& reason) {
    error += (error.empty() ? "" : "\n") + reason;
    conclude();
}

std::string Mutation::outcome() const {
    using enum Mutant::Outcome;
    if (status == Status::error)
        return error;
    if (status == Status::inconclusive)
        return inconclusive_reason;
    return fmt::format("{} of {} went unnoticed; {} caught, {} without effect", with(survived).size(),
                       counted(mutants.size(), "mistake"), with(caught).size(), with(no_effect).size());
}

Mutation unfinished_mutation() {
    return {.error = std::string(unfinished), .started = timestamp()};
}

} // namespace netdryrun::report

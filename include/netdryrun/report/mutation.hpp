#pragma once

#include "netdryrun/report/batch.hpp"

namespace netdryrun::report {

/// The lab with one mistake in it, and what came of that.
struct Mutant {
    enum class Outcome { not_tried, caught, survived, no_effect };

    std::string file; ///< As the user knows it.
    int line = 0;
    std::string change;
    Outcome outcome = Outcome::not_tried;
    std::string detail;       ///< What caught it, or why it could not be tried.
    Strings effects;          ///< What a survivor changed.
    input::Values suggestion; ///< The keys of a check that notices a survivor. Empty if none was found.

    /// "r1.conf:7: drops 'network 10.0.0.0/24'"
    std::string str() const;
    /// The first of its effects, and how many follow.
    std::string main_effect() const;
};

std::string_view name_of(Mutant::Outcome outcome);

/// The verdict on a lab's checks.
struct Mutation {
    Status status = Status::error;
    std::string error, inconclusive_reason;
    std::string started, finished;
    Seconds duration{0}; ///< In real time.
    Report original;     ///< The run without any mistake.
    Strings not_compared;
    Shard shard;
    std::size_t in_all_shards = 0;
    std::vector<Mutant> mutants;

    std::vector<const Mutant*> with(Mutant::Outcome outcome) const;

    /// Fills in the status.
    void conclude();
    /// Turns the verdict into an error, for something that went wrong after it was reached.
    void withdraw(const std::string& reason);
    std::string outcome() const;
};

/// What stands in a report's place while the mistakes are tried.
Mutation unfinished_mutation();

/// The verdict as a sentence when a mistake has survived.
inline constexpr std::string_view weak_checks_verdict = "CHECKS ARE TOO WEAK: a mistake went unnoticed";

/// `netdryrun.mutate/v1`
std::string mutation_json(const Mutation& mutation);
std::string mutation_markdown(const Mutation& mutation);

} // namespace netdryrun::report

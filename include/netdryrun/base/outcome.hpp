#pragma once

#include <string>

namespace netdryrun {

/// How a command ended, on this machine or on a node.
struct Outcome {
    int status = 0;
    std::string output, errors;
    std::string failure;    ///< Why it gave no whole answer, if so: a deadline, a flood, a lost node.
    bool timed_out = false; ///< The failure is that its deadline passed.

    bool succeeded() const { return failure.empty() && status == 0; }

    // By the statuses that a shell gives.
    bool lacks_program() const { return status == 127; }
    bool did_not_start() const { return status == 126 || lacks_program(); }

    /// The failure or what it printed, on one line.
    std::string complaint() const;
};

} // namespace netdryrun

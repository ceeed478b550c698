#pragma once

#include "netdryrun/check/check.hpp"
#include "netdryrun/engine/live_lab.hpp"

namespace netdryrun::workflow {

/// Samples a scenario's positive checks from the moment of its fault, to tell when each became true for good.
/// It has no say in whether they pass.
class RecoveryTimer {
public:
    RecoveryTimer(engine::LiveLab& lab, const std::vector<check::Check>& checks)
        : lab_(lab), checks_(checks) {}

    /// Samples from now until `done`.
    Task<> run(Seconds fault_time, Stop done);

    /// Sets `recovery` in the result of the check at `index`, from these samples and the result's own.
    void fill_in(std::size_t index, report::CheckResult& result) const;

private:
    Task<> follow(std::size_t index, Stop done);

    engine::LiveLab& lab_;
    const std::vector<check::Check>& checks_;
    std::vector<std::optional<Seconds>> true_since_;
    Seconds fault_time_{0};
};

} // namespace netdryrun::workflow

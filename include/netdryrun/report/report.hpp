#pragma once

#include "netdryrun/input/fields.hpp"
#include "netdryrun/platform/boot_error.hpp"
#include "netdryrun/platform/command.hpp"
#include "netdryrun/report/why.hpp"

#include <map>

/// The verdict as a value.
namespace netdryrun::report {

/// From best to worst: a batch has the worst status of its labs.
enum class Status { passed, inconclusive, failed, error };

std::string_view name_of(Status status);
/// Anything unknown is an error.
Status status_named(std::string_view name);
/// The fixed sentence by which a reader presents the decision.
std::string_view verdict_of(Status status);
int exit_code_of(Status status);

struct Sample {
    Seconds time{0}; ///< Since the check's start.
    bool passed = false;
    bool unready = false;
    std::string detail;
};

struct CheckResult {
    std::string name, type, node;
    std::string expected;
    int line = 0; ///< In the check file.
    input::Values params;
    bool passed = false;
    bool finished = false;
    std::string detail;
    std::size_t attempts = 0;
    Seconds duration{0};
    std::string started;
    Seconds offset{0}; ///< Of its start, from the run's.
    std::vector<Sample> history;
    std::vector<platform::ReplyPtr> evidence;
    std::vector<Warning> warnings;
    std::string scenario;
    std::optional<Seconds> recovery; ///< From a scenario's fault to the first sample of the passing streak.
    std::optional<Why> why;          ///< Of a check that failed.

    // For telling `failed` from `inconclusive`, over all samples.
    bool saw_usable_state = false;
    bool showed_network_working = false;
};

struct NodeInfo {
    std::string name, kind, image;
    std::string software; ///< What really runs there, if known.
    std::string digest;   ///< Of the cached image that it ran, if it ran one.
};

struct Environment {
    std::string runtime;
    std::string clock; ///< "lab" or "real", once there is a lab.
    std::vector<NodeInfo> nodes;
    std::vector<std::pair<std::string, std::string>> links; ///< Each end as node:interface.
};

/// The files that a verdict is about.
struct Tested {
    std::string config;
    std::map<std::string, std::string> files; ///< SHA-256 by path, relative to the check file's folder.
    bool deployed_by_this_run = false;
    bool complete = false;
};

struct Report {
    Status status = Status::error;
    std::string lab, config;
    std::string started, finished;
    Seconds duration{0}, real_duration{0}; ///< The first is on the lab's clock.
    std::string error, inconclusive_reason;
    Environment environment;
    Tested tested;
    std::vector<CheckResult> checks;
    std::vector<Warning> warnings;    ///< Those that belong to no check.
    platform::BootErrors boot_errors; ///< Those that are its error.
    bool kept = false;                ///< The lab is still up.

    /// For a report that was read from a file: that file, which has more than this struct.
    std::shared_ptr<const std::string> stored_text;

    std::size_t passed() const;
    std::size_t failed() const { return checks.size() - passed(); }
    std::vector<Warning> all_warnings() const;

    /// The checks that did not pass: first those that finished, each group in file order.
    std::vector<const CheckResult*> failures() const;

    /// Sets the status from the error, if there is one, or else from the checks.
    void conclude();

    /// Turns the verdict into an error, for something that went wrong after it was reached.
    void withdraw(const std::string& reason);

    /// "3 of 4 checks passed", or why the run says nothing.
    std::string outcome() const;
};

/// The error in a report that is written when a run starts, in case it never ends.
inline constexpr std::string_view unfinished = "the run did not finish";

/// The report of a run that could not begin.
Report error_report(const std::string& config, const std::string& error);

/// The program's own version.
std::string_view version();

} // namespace netdryrun::report

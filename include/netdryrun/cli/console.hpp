#pragma once

#include "netdryrun/engine/progress.hpp"
#include "netdryrun/process/sync.hpp"
#include "netdryrun/report/batch.hpp"

namespace netdryrun::workflow {
struct Recording;
struct VerdictChange;
} // namespace netdryrun::workflow

namespace netdryrun::cli {

enum class Tone { plain, good, bad, doubtful, faint };

/// Standard output for people. All text is made printable here, so none can move the cursor or set colours.
class Console {
public:
    Console();

    /// Prints `label` in `tone`, and then `text`, as one line.
    void say(Tone tone, std::string_view label, std::string_view text = {});
    void say(std::string_view text) { say(Tone::plain, {}, text); }
    void warn(const Warning& warning);

    /// In a pipe, prints each phase of a run as it begins. A terminal has the live lines instead.
    void follow(engine::Progress& progress, const std::string& lab);

    /// Runs `work`, and meanwhile shows what it awaits: on a terminal in live lines, which are redrawn in
    /// place, and in a pipe whenever nothing has been printed for a while.
    using CurrentProgress = std::function<const engine::Progress&()>;
    Task<> while_showing(CurrentProgress progress, Task<> work);

    /// Prints to standard error.
    static void complain(std::string_view text);

private:
    Task<> refresh(const CurrentProgress& progress, Stop stop);
    void draw_live_lines(const std::string& headline, const engine::Progress& progress);
    void clear_live_lines();

    bool is_terminal_, has_colour_;
    std::string live_lines_; ///< As they are on the screen.
    Seconds last_said_{0};
};

Tone tone_of(report::Status status);

/// Prints every check, the warnings and the closing line.
void print_report(Console& console, const report::Report& report);

/// Prints how one lab of a batch ended, with its failures.
void print_lab_end(Console& console, const report::Batch::Entry& lab);

/// Prints the table of labs and the closing line.
void print_batch(Console& console, const report::Batch& batch);

/// Prints a check's line and, if it failed, what is behind that.
void print_check(Console& console, const report::CheckResult& check, const std::string& config);

/// Prints each cause that was established, with the checks that it fails.
void print_causes(Console& console, const report::Report& report);

/// Prints how a watched run's verdict differs from the one before.
void print_change(Console& console, const workflow::VerdictChange& change, bool names_labs);

/// Prints what was recorded and what was left out, or the error.
void print_recording(Console& console, const workflow::Recording& recording);

/// Prints the line that sums up a run, after any further lines of `outcome`.
void print_closing(Console& console, report::Status status, const std::string& outcome,
                   const std::string& facts);

/// How long labs that ran side by side took: in lab time too, if that is not the real one.
std::string time_taken(const std::vector<const report::Report*>& reports);

} // namespace netdryrun::cli

#pragma once

#include "netdryrun/check/check_file.hpp"
#include "netdryrun/process/interrupts.hpp"
#include "netdryrun/report/batch.hpp"
#include "netdryrun/runtime/containerlab/containerlab.hpp"
#include "netdryrun/runtime/machine.hpp"
#include "netdryrun/workflow/capture.hpp"
#include "netdryrun/workflow/options.hpp"

namespace netdryrun::cli {

/// Where reports go. An empty path means none.
struct ReportPaths {
    std::string json, junit, markdown, html;
    std::string folder; ///< For a report on each lab, and a summary.
};

/// The command line, parsed.
struct Settings {
    Strings paths;
    runtime::Runtime runtime = runtime::Runtime::automatic;
    runtime::ClockChoice clock = runtime::ClockChoice::automatic;
    runtime::ImageChoice images = runtime::ImageChoice::automatic;
    workflow::Options options;
    ReportPaths reports;
    std::size_t parallel = 1;
    std::optional<report::Shard> shard;
    bool watch = false;

    // For `exec` and `logs`.
    std::string node;
    Strings command;

    // For `compare` and `record`.
    std::string base, intent, draft;
    Strings exclude;
    Seconds timeout = workflow::default_rest_timeout;
    std::size_t boots = workflow::default_most_boots;
    bool force = false;
    bool deep = false;

    // For `pull` and `images`.
    std::string archive, archive_name;
    bool clear = false;

    std::string output;     ///< For `init`.
    std::string root = "."; ///< For `mcp`.
};

inline constexpr int exit_error = 2;
/// `signal` is the one that interrupted the command, or 0.
inline int exit_status(report::Status status, int signal) {
    return signal == 0 ? report::exit_code_of(status) : process::exit_status_of_signal_0 + signal;
}

inline topology::LoadOptions load_options() {
    return {.render = runtime::render_template};
}

// The commands. Each gives the exit status, or throws Error.
int validate(const Settings& settings);
int run(const Settings& settings);
int merge(const Settings& settings);
int compare(const Settings& settings);
int record(const Settings& settings);
int mutate(const Settings& settings);
int init(const Settings& settings);
int pull(const Settings& settings);
int images(const Settings& settings);
int serve_mcp(const Settings& settings);
int list(const Settings& settings);
int logs(const Settings& settings);
int exec(const Settings& settings);
int destroy(const Settings& settings);

int main(int argc, char** argv);

} // namespace netdryrun::cli

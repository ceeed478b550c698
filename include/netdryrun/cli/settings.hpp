#pragma once

#include "netdryrun/engine/site.hpp"
#include "netdryrun/lab/machine.hpp"

namespace netdryrun::cli {

/// Where reports go. An empty path means none.
struct ReportPaths {
    std::string json;
};

/// The command line, parsed.
struct Settings {
    Strings paths;
    lab::Runtime runtime = lab::Runtime::automatic;
    engine::Options options;
    ReportPaths reports;

    std::string node;
    Strings command;
};

inline constexpr int exit_error = 2;
inline constexpr int exit_signal_base = 128;

topology::LoadOptions load_options();

// The commands. Each gives the exit status, or throws Error.
int validate(const Settings& settings);
int run(const Settings& settings);
int exec(const Settings& settings);
int destroy(const Settings& settings);

int main(int argc, char** argv);

} // namespace netdryrun::cli

#include "netdryrun/cli/settings.hpp"
#include "netdryrun/mcp/server.hpp"
#include "netdryrun/process/loop.hpp"

#include <csignal>

namespace netdryrun::cli {

int serve_mcp(const Settings& settings) {
    if (!fs::is_directory(settings.root))
        throw Error("the root {} is not a folder", settings.root);
    std::signal(SIGPIPE, SIG_IGN);
    runtime::Machine machine(settings.runtime, settings.clock, settings.images);
    mcp::Workspace workspace{machine, settings.options, load_options()};
    workspace.load_options.root = fs::canonical(settings.root);
    return exit_status(report::Status::passed,
                       process::run_main([&](Stop stop) { return mcp::serve(workspace, std::move(stop)); }));
}

} // namespace netdryrun::cli

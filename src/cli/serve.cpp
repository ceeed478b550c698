#include "netdryrun/cli/settings.hpp"
#include "netdryrun/mcp/server.hpp"
#include "netdryrun/process/loop.hpp"

#include <csignal>

namespace netdryrun::cli {

int serve_mcp(const Settings& settings) {
    if (!fs::is_directory(settings.root))
        throw Error("the root {} is not a folder", settings.root);
    std::signal(SIGPIPE, SIG_IGN);
    Rig rig(settings);
    mcp::Workbench workbench{rig.context(), settings.options, load_options()};
    workbench.load_options.root = fs::canonical(settings.root);
    return exit_status(report::Status::passed,
                       process::run_main([&](Stop stop) { return mcp::serve(workbench, std::move(stop)); }));
}

} // namespace netdryrun::cli

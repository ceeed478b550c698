#include "netdryrun/check/search.hpp"
#include "netdryrun/cli/console.hpp"
#include "netdryrun/cli/settings.hpp"
#include "netdryrun/explain/explain.hpp"
#include "netdryrun/workflow/run/run.hpp"

namespace netdryrun::cli {

int validate(const Settings& settings) {
    Console console;
    bool all_valid = true;
    for (const auto& path : check::find_check_files(settings.paths).files) {
        try {
            const auto file = check::load(path, load_options());
            const auto checks = workflow::blank_report(file).checks;
            for (const auto& check : checks)
                for (const auto& warning : check.warnings)
                    console.warn(
                        {warning.code, input::locate(file.lab.path.string(), {check.line, 0}), warning.text});
            for (const auto& warning : explain::undefined_policies(file.lab))
                console.warn(warning);
            console.say(Tone::good, "valid:",
                        fmt::format(" {}: {} on lab {} ({})", file.lab.path.string(),
                                    counted(checks.size(), "check"), one_line(file.lab.topology.name),
                                    counted(file.lab.topology.nodes.size(), "node")));
        } catch (const Error& error) {
            Console::complain(error.what());
            all_valid = false;
        }
    }
    return all_valid ? 0 : exit_error;
}

} // namespace netdryrun::cli

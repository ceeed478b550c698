#include "netdryrun/cli/console.hpp"
#include "netdryrun/cli/settings.hpp"

namespace netdryrun::cli {

topology::LoadOptions load_options() {
    return {.render = lab::render_template};
}

int validate(const Settings& settings) {
    Console console;
    bool all_valid = true;
    for (const auto& path : settings.paths) {
        try {
            const auto file = check::load(path, load_options());
            for (const auto& check : file.checks)
                for (const auto& warning : check.expects.warnings)
                    console.warn(
                        {warning.code, input::locate(file.path.string(), check.position), warning.text});
            console.say(Tone::good, "valid:",
                        fmt::format(" {}: {} on lab {} ({})", file.path.string(),
                                    counted(file.checks.size(), "check"), one_line(file.topology.name),
                                    counted(file.topology.nodes.size(), "node")));
        } catch (const Error& error) {
            Console::complain(error.what());
            all_valid = false;
        }
    }
    return all_valid ? 0 : exit_error;
}

} // namespace netdryrun::cli

#include "netdryrun/workflow/kept_lab.hpp"

#include "netdryrun/check/check_file.hpp"

namespace netdryrun::workflow {

platform::LabDefinition load_kept_lab(const fs::path& path, topology::LoadOptions options) {
    options.allow_missing_files = true;
    return check::load_lab(path, options);
}

Task<bool> destroy_kept_lab(const platform::LabDefinition& definition, runtime::LabSource& labs, Stop stop) {
    const auto lab = co_await labs.find_lab(definition, stop);
    if (lab)
        co_await lab->destroy();
    co_return lab != nullptr;
}

Task<std::vector<Log>> read_logs(runtime::Lab& lab, const topology::Node& node, Stop stop) {
    constexpr auto most_lines = "10000";
    auto printed = co_await lab.console_log(node.name, stop);
    std::vector<Log> logs{{"console", std::move(printed)}};
    if (const auto* own = or_empty(lab.platforms, node.name); own && own->startup()) {
        const auto files = own->startup()->log_files(node);
        platform::Commands commands;
        for (const auto& file : files)
            commands.push_back({{"sh", "-c", R"([ ! -f "$1" ] || tail -n "$0" <"$1")", most_lines, file}});
        platform::Replies replies;
        if (!commands.empty())
            replies = co_await lab.run(node.name, commands, stop);
        for (std::size_t i = 0; i < replies.size(); ++i) {
            // A container that has stopped still has its console, and that is where it says why.
            if (!replies[i]->succeeded()) {
                logs.push_back({files[i], "cannot be read: " + replies[i]->complaint()});
                break;
            }
            logs.push_back({files[i], replies[i]->output});
        }
    }
    std::erase_if(logs, [](const Log& log) { return trim(log.text).empty(); });
    co_return logs;
}

} // namespace netdryrun::workflow

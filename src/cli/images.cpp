// `pull` and `images`.
#include "netdryrun/cli/console.hpp"
#include "netdryrun/cli/settings.hpp"
#include "netdryrun/process/loop.hpp"
#include "netdryrun/workflow/pull/pull.hpp"

namespace netdryrun::cli {

int pull(const Settings& settings) {
    const workflow::PullRequest request{settings.paths, settings.base, load_options(), settings.archive,
                                        settings.archive_name};
    runtime::images::Cache cache;
    Console console;
    engine::Progress progress;
    console.follow(progress, "pull");
    std::size_t images = 0, failures = 0;
    const std::function tell = [&](const workflow::Pulled& image) {
        ++images;
        failures += image.error.empty() ? 0 : 1;
        if (image.error.empty())
            console.say(Tone::good, image.is_new ? "pulled:" : "up to date:",
                        fmt::format(" {} ({})", image.name, image.digest));
        else
            console.say(Tone::bad, "not pulled:", fmt::format(" {}: {}", one_line(image.name), image.error));
    };
    const int signal = process::run_main([&](Stop stop) {
        return console.while_showing([&]() -> const engine::Progress& { return progress; },
                                     workflow::pull_images(request, cache, progress, tell, std::move(stop)));
    });
    if (images == 0 && signal == 0)
        console.say("no node has an image that the netns runtime could run");
    return exit_status(failures == 0 ? report::Status::passed : report::Status::error, signal);
}

int images(const Settings& settings) {
    runtime::images::Cache cache;
    Console console;
    if (settings.clear)
        cache.clear();
    const auto entries = cache.list();
    std::size_t width = 0;
    for (const auto& entry : entries)
        width = std::max(width, entry.name.size());
    for (const auto& entry : entries)
        console.say(fmt::format("{:{}}  {}  {:4} MB", entry.name, width, entry.digest,
                                (entry.bytes + 999'999) / 1'000'000));
    const bool are_left = settings.clear && !entries.empty();
    console.say(fmt::format("{} in {}{}", counted(entries.size(), "image"), cache.folder().string(),
                            are_left ? ", in use by a lab that is up" : ""));
    return are_left ? exit_error : 0;
}

} // namespace netdryrun::cli

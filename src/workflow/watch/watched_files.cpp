#include "netdryrun/workflow/watch/watched_files.hpp"

#include "netdryrun/check/check_file.hpp"
#include "netdryrun/process/sync.hpp"

namespace netdryrun::workflow {
namespace {

constexpr std::size_t most_watched_files = 20'000;

// Swap files, backups and locks, which editors write long before a save.
bool is_editors_own(const std::string& name) {
    return name.starts_with('.') || name.starts_with('#') || name.ends_with('~');
}

fs::path place_of(const fs::path& path) {
    std::error_code ignored;
    return fs::weakly_canonical(fs::absolute(path).parent_path(), ignored) / path.filename();
}

} // namespace

WatchedFiles::WatchedFiles(topology::LoadOptions options, const std::vector<fs::path>& outputs)
    : options_(std::move(options)) {
    options_.allow_missing_files = true; // Making one is an edit.
    for (const auto& output : outputs)
        if (!output.empty())
            outputs_.insert(place_of(output.has_filename() ? output : output.parent_path()));
}

void WatchedFiles::follow(const std::vector<fs::path>& check_files) {
    std::set<fs::path> used;
    for (const auto& check_file : check_files) {
        used.insert(place_of(check_file));
        try {
            const auto topology_file = check::topology_file_at(check_file, options_);
            used.insert(place_of(topology_file));
            used.merge(topology::load(topology_file, options_).files);
        } catch (const Error&) {
            used.insert(used_.begin(), used_.end());
        }
    }
    used_ = std::move(used);
    stamps_ = look();
}

void WatchedFiles::stamp(const fs::path& path, Stamps& stamps) const {
    std::error_code ignored;
    if (topology::is_kernel_path(path))
        return;
    if (fs::is_regular_file(path, ignored))
        stamps[path] = {fs::last_write_time(path, ignored), fs::file_size(path, ignored)};
    for (fs::directory_iterator entry(path, ignored), end; entry != end && stamps.size() < most_watched_files;
         entry.increment(ignored))
        if (!entry->is_symlink(ignored) && !is_editors_own(entry->path().filename().string()) &&
            !outputs_.contains(entry->path()))
            stamp(entry->path(), stamps);
}

WatchedFiles::Stamps WatchedFiles::look() const {
    Stamps stamps;
    for (const auto& path : used_)
        stamp(path, stamps);
    return stamps;
}

Strings WatchedFiles::edited() const {
    std::vector<Stamps::value_type> differing;
    const auto now = look();
    std::set_symmetric_difference(stamps_.begin(), stamps_.end(), now.begin(), now.end(),
                                  std::back_inserter(differing));
    std::set<std::string> names;
    for (const auto& [path, written] : differing)
        names.insert(as_the_user_knows(path));
    return {names.begin(), names.end()};
}

Task<> WatchedFiles::await_edit(Stop stop) const {
    constexpr Seconds period{0.2};
    for (auto earlier = stamps_; !stop.stop_requested();) {
        co_await process::pause(period, stop);
        auto now = look();
        if (now != stamps_ && now == earlier)
            break;
        earlier = std::move(now);
    }
}

} // namespace netdryrun::workflow

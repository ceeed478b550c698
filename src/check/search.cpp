#include "netdryrun/check/search.hpp"

#include "netdryrun/check/check_file.hpp"

namespace netdryrun::check {
namespace {

void search_below(const fs::path& folder, std::set<fs::path>& visited, std::vector<fs::path>& files) {
    if (!visited.insert(fs::canonical(folder)).second)
        return;
    if (const auto own = check_file_at(folder); fs::exists(fs::symlink_status(own)))
        files.push_back(own);
    for (const auto& entry : std::set<fs::directory_entry>(fs::directory_iterator(folder), {})) {
        // containerlab's own folders may not be readable.
        const bool is_hidden = entry.path().filename().string().starts_with('.');
        if (std::error_code ignored;
            !is_hidden && entry.is_directory(ignored) && !fs::exists(entry.path() / "topology-data.json"))
            search_below(entry, visited, files);
    }
}

} // namespace

Found find_check_files(const Strings& paths) {
    Found found{.is_single = paths.size() == 1};
    std::map<fs::path, fs::path> by_place;
    for (const auto& path : paths) {
        std::vector<fs::path> files;
        std::error_code ignored;
        if (std::set<fs::path> visited;
            fs::is_directory(path, ignored) && !fs::exists(check_file_at(path), ignored))
            search_below(path, visited, files);
        found.is_single &= files.empty();
        if (files.empty())
            files.push_back(check_file_at(path));
        // By its folder: a check file that is linked into two folders tests two labs.
        for (const auto& file : files)
            by_place.emplace(
                fs::weakly_canonical(fs::absolute(file).parent_path(), ignored) / file.filename(), file);
    }
    for (const auto& [place, file] : by_place)
        found.files.push_back(file);
    return found;
}

} // namespace netdryrun::check

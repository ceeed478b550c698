#include "netdryrun/report/files.hpp"

#include "netdryrun/base/error.hpp"
#include "netdryrun/base/text.hpp"

#include <list>

namespace netdryrun::report {
namespace {

// `--json netdryrun.yml` is a slip that must not cost the user a file.
bool looks_like_input(const fs::path& path) {
    std::error_code ignored;
    return (is_one_of(path.extension().string(), {".yml", ".yaml", ".conf", ".cli"}) ||
            path.filename() == "daemons") &&
           fs::exists(path, ignored);
}

// Removing needs the right to write to the folder, and emptying to the file. Neither needs free space.
void discard(const fs::path& path, Strings& troubles) {
    std::error_code error;
    const auto file = fs::canonical(path, error);
    if (error || !fs::is_regular_file(file, error) || fs::is_empty(file, error) || fs::remove(file, error))
        return;
    fs::resize_file(file, 0, error);
    if (error)
        troubles.push_back(fmt::format(
            "{} is out of date and can be neither removed nor emptied; do not trust it", path.string()));
}

void write_or_discard(const Document& document, Strings& troubles) {
    try {
        write_file(document.path, document.text());
    } catch (const std::exception& error) {
        if (!is_in(error.what(), troubles))
            troubles.emplace_back(error.what());
        discard(document.path, troubles);
    }
}

} // namespace

void claim(const Documents& placeholders, const std::vector<fs::path>& obsolete) {
    Strings troubles;
    for (const auto& document : placeholders) {
        if (looks_like_input(document.path))
            troubles.push_back(
                fmt::format("{} looks like one of the lab's own files, so no report is written over it",
                            document.path.string()));
        else if (!document.path.empty() &&
                 !is_stream(document.path)) // That has no past, and gets one report.
            write_or_discard(document, troubles);
    }
    for (const auto& path : obsolete)
        discard(path, troubles);
    if (!troubles.empty())
        throw Error("{}", join(troubles, "; "));
}

void publish(const Documents& documents, const std::function<void(const std::string&)>& withdraw,
             const Documents& attachments) {
    std::vector<fs::path> streams_written;
    Strings troubles;
    try {
        // What a stream has been sent cannot be taken back, so it waits until every file is safely drafted.
        std::list<DraftFile> drafts;
        for (const auto* group : {&attachments, &documents})
            for (const auto& [path, text] : *group)
                if (!path.empty() && !is_stream(path))
                    drafts.emplace_back(path, text());
        for (const auto* group : {&attachments, &documents})
            for (const auto& [path, text] : *group)
                if (is_stream(path))
                    write_file(streams_written.emplace_back(path), text());
        for (auto& draft : drafts)
            draft.put_in_place();
        return;
    } catch (const std::exception& error) {
        troubles.emplace_back(error.what());
    }
    withdraw(troubles.front());
    for (const auto& document : documents)
        if (!document.path.empty() && !is_in(document.path, streams_written))
            write_or_discard(document, troubles);
    if (troubles.size() > 1)
        withdraw(join_some({troubles.begin() + 1, troubles.end()}, 10));
}

} // namespace netdryrun::report

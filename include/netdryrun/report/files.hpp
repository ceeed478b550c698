#pragma once

#include "netdryrun/base/files.hpp"

#include <functional>
#include <vector>

/// Puts reports on disk so that none says `passed` unless this run passed and all of them were written.
namespace netdryrun::report {

/// A file to write, with what makes its text. One with an empty path was not asked for.
struct Document {
    fs::path path;
    std::function<std::string()> text;
};
using Documents = std::vector<Document>;

/// Replaces what earlier runs left with the documents of a run that did not finish. So a stale pass cannot be
/// taken for this run's, whatever ends it, and a path that cannot be written is found at once. Such a file is
/// removed or emptied, as are the `obsolete` ones. Having tried them all, throws Error if anything went
/// wrong.
void claim(const Documents& placeholders, const std::vector<fs::path>& obsolete = {});

/// Writes all the documents or none. If one cannot be written, `withdraw` is told why, and must make their
/// texts say so. They are then written wherever they can be. The `attachments` hold no verdict, and are then
/// left out.
void publish(const Documents& documents, const std::function<void(const std::string&)>& withdraw,
             const Documents& attachments = {});

} // namespace netdryrun::report

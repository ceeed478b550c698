#pragma once

#include "netdryrun/base/text.hpp"

#include <functional>
#include <map>

namespace netdryrun::engine {

/// How far a run has come, for whoever shows it.
struct Progress {
    std::string phase;
    std::size_t done = 0, total = 0;
    std::map<std::size_t, std::string> false_checks; ///< What each last saw, by its place in the file.
    Strings unrest;                                  ///< What keeps the lab from being at rest.
    std::map<std::string, const Progress*> labs;     ///< Of a run that has several, those now running.
    std::function<void(const Progress&)> on_phase;

    void enter(std::string next);

    std::string headline() const;
    /// What is still awaited and why, in at most `most` lines.
    Strings awaited(std::size_t most) const;
    /// Both on one line.
    std::string str() const;
};

} // namespace netdryrun::engine

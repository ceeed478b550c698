#pragma once

#include "netdryrun/base/text.hpp"

#include <fmt/format.h>

#include <functional>

namespace netdryrun::engine {

/// How far a run has come, for whoever shows it.
struct Progress {
    std::string phase;
    std::size_t done = 0, total = 0;
    std::string awaited;
    std::function<void(const Progress&)> on_phase;

    /// In a few words.
    std::string str() const {
        return phase + (total > 0 ? fmt::format(", {}/{} done", done, total) : "") +
               (awaited.empty() ? "" : "; awaiting " + awaited);
    }

    void enter(std::string next) {
        phase = std::move(next);
        awaited.clear();
        if (on_phase)
            on_phase(*this);
    }
};

} // namespace netdryrun::engine

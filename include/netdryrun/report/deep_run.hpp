#pragma once

#include "netdryrun/diff/difference.hpp"
#include "netdryrun/report/batch.hpp"

#include <boost/json/object.hpp>

namespace netdryrun::report {

/// What `compare --deep` tried, and what came of it.
struct DeepRun {
    struct Trial {
        std::string name;
        std::string trouble;             ///< Why it could not be made on some side, which prevents a pass.
        platform::Replies before, after; ///< Kept only if it showed a difference.
    };

    Shard shard;
    std::vector<Trial> trials;
    std::size_t flows = 0, prefixes = 0; ///< Followed under each failure.
    diff::Differences differences;
    Strings unmet_intent;
    std::vector<Warning> warnings;

    /// Each trial that could not be made, with the reason.
    Strings troubles() const;
    /// "24 deep trials in shard 1 of 2"
    std::string outcome() const;
};

boost::json::object to_json(const DeepRun& run);

} // namespace netdryrun::report

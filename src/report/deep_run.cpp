#include "netdryrun/report/deep_run.hpp"

#include "netdryrun/report/json.hpp"

namespace netdryrun::report {

Strings DeepRun::troubles() const {
    Strings found;
    for (const auto& trial : trials)
        if (!trial.trouble.empty())
            found.push_back(fmt::format("what happens if {} ({})", trial.name, trial.trouble));
    return found;
}

std::string DeepRun::outcome() const {
    return counted(trials.size(), "deep trial") +
           (shard.count > 1 ? fmt::format(" in shard {} of {}", shard.index, shard.count) : "");
}

boost::json::object to_json(const DeepRun& run) {
    using boost::json::object;
    boost::json::array trials;
    for (const auto& trial : run.trials)
        trials.push_back(
            object{{"name", to_json(trial.name)},
                   {"error", text_or_null(trial.trouble)},
                   {"evidence", object{{"before", to_json(trial.before)}, {"after", to_json(trial.after)}}}});
    return {{"shard", object{{"index", run.shard.index}, {"count", run.shard.count}}},
            {"flows", run.flows},
            {"prefixes", run.prefixes},
            {"trials", std::move(trials)}};
}

} // namespace netdryrun::report

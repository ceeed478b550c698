#include "netdryrun/workflow/mutate/mutate.hpp"

#include "netdryrun/engine/checking.hpp"
#include "netdryrun/input/yaml_writer.hpp"
#include "netdryrun/process/thread.hpp"
#include "netdryrun/workflow/capture.hpp"
#include "netdryrun/workflow/mutate/suggestions.hpp"
#include "netdryrun/workflow/mutate/trial.hpp"
#include "netdryrun/workflow/run/run.hpp"

namespace netdryrun::workflow {
namespace {

using report::Mutant;

// A file that several routers share gets each mistake once, for all of them.
platform::Mistakes mistakes_in_lab(const platform::LabDefinition& lab) {
    platform::Mistakes all;
    std::set<std::tuple<fs::path, int, std::string>> seen;
    for (const auto& [node, own] : lab.platforms)
        for (auto& mistake : own->mistakes(lab.topology, *lab.topology.find(node)))
            if (seen.emplace(mistake.file, mistake.line, mistake.change).second)
                all.push_back(std::move(mistake));
    return all;
}

std::vector<diff::Headline> headlines_between(const diff::Snapshot& before, const diff::Snapshot& after) {
    auto found = diff::differences(before, after);
    std::erase_if(found, [](const diff::Difference& each) { return each.is_noted(); });
    return diff::headlines_of(diff::grouped(std::move(found)));
}

/// How a boot differs from the first one of the original.
struct Effects {
    std::vector<diff::Headline> headlines;
    Strings summaries;
};

/// A suggestion, and the check that the file's reader makes of it.
struct Candidate {
    Suggestion keys;
    check::Check check;
    bool fails_on_mutant = false;
};

Task<> try_on_mutant(engine::LiveLab& lab, Candidate& candidate) {
    engine::Reading reading;
    co_await lab.read(candidate.check.expects, reading);
    candidate.fails_on_mutant =
        reading.state.unreadable.empty() && !candidate.check.expects.evaluate(reading.state).passed;
}

class Mutator {
public:
    Mutator(const MutationRequest& request, runtime::LabSource& labs, engine::Progress& progress, Stop stop)
        : request_(request), options_(request.options), labs_(labs), progress_(progress),
          stop_(std::move(stop)), places_(request.parallel) {
        options_.is_copy = true;
    }

    Task<report::Mutation> run() {
        const auto began = process::steady_now();
        result_.started = timestamp();
        result_.shard = request_.shard;
        try {
            const auto load = [this] { plan(); };
            co_await process::on_thread(load);
            co_await try_original();
            progress_.total = jobs_.size();
            progress_.enter("trying " + counted(jobs_.size(), "mistake"));
            const auto try_one = [this](Job& job) { return try_mistake(job); };
            co_await process::for_each(jobs_, try_one);
            co_await confirm_survivors();
        } catch (const std::exception& error) {
            result_.error = error.what();
        }
        if (stop_.stop_requested())
            result_.error = interrupted;
        for (auto& job : jobs_)
            result_.mutants.push_back(std::move(job.mutant));
        result_.conclude();
        result_.finished = timestamp();
        result_.duration = process::steady_now() - began;
        co_return std::move(result_);
    }

private:
    struct Job {
        platform::Mistake mistake;
        Mutant mutant;
        std::vector<Candidate> candidates; ///< Those that failed on the mutant.
    };

    void plan() {
        file_ = check::load(request_.path, request_.load_options);
        diff::refuse_unknown_exclusions(request_.exclude, file_.lab.topology.node_names());
        const auto mistakes = mistakes_in_lab(file_.lab);
        if (mistakes.empty())
            throw Error("no router of lab {} has a configuration file in which a mistake could be made",
                        file_.lab.topology.name);
        result_.in_all_shards = mistakes.size();
        for (auto i = request_.shard.index - 1; i < mistakes.size(); i += request_.shard.count)
            jobs_.push_back(
                {mistakes[i], {as_the_user_knows(mistakes[i].file), mistakes[i].line, mistakes[i].change}});
    }

    Task<> run_shown(Trial& trial, std::string label) {
        progress_.labs[label] = &trial.progress;
        co_await run_trial(trial, labs_, stop_);
        progress_.labs.erase(label);
    }

    Task<> try_original() {
        progress_.enter("running the checks on the lab as it is");
        Trial trial{file_, options_, request_.exclude};
        trial.on_snapshot = [this](engine::LiveLab& /*lab*/, diff::Snapshot snapshot) {
            return keep_original(std::move(snapshot));
        };
        co_await run_shown(trial, file_.lab.topology.name);
        result_.original = std::move(trial.report);
        if (result_.original.status != report::Status::passed)
            throw Error("the lab must pass before any mistake is made in it: {}", result_.original.outcome());
        note_gaps(original_);
        for (const auto& [node, own] : file_.lab.platforms)
            if (own->routes() && own->mistakes(file_.lab.topology, *file_.lab.topology.find(node)).empty())
                result_.original.warnings.push_back(
                    {"not_mutated", node,
                     fmt::format("the {} driver found no mistake to make in its files", own->name())});
    }

    Task<> keep_original(diff::Snapshot snapshot) {
        original_ = std::move(snapshot);
        co_return;
    }

    Task<> try_mistake(Job& job) {
        const auto place = co_await places_.enter(stop_);
        if (stop_.stop_requested())
            co_return;
        try {
            co_await judge(job);
        } catch (const std::exception& error) {
            job.mutant.detail = error.what();
        }
        ++progress_.done;
        if (request_.on_tried && !stop_.stop_requested())
            request_.on_tried(job.mutant);
    }

    Task<> judge(Job& job) {
        auto& mutant = job.mutant;
        const TemporaryFolder folder;
        const auto copy = folder.path() / job.mistake.file.filename();
        write_file(copy, job.mistake.made_in(read_file(job.mistake.file)));
        Trial trial{file_, options_, request_.exclude};
        trial.file.lab.topology.substitute(job.mistake.file, copy);
        trial.options.fail_fast = true;
        trial.on_snapshot = [&](engine::LiveLab& lab, diff::Snapshot snapshot) {
            return look_for_effects(job, lab, std::move(snapshot));
        };
        co_await run_shown(trial, mutant.str());

        require_same_files(trial.report);
        if (!trial.objection.empty()) {
            mutant.outcome = Mutant::Outcome::caught;
            mutant.detail = trial.objection;
            mutant.effects.clear();
        } else if (trial.report.status == report::Status::passed) {
            mutant.outcome = mutant.effects.empty() ? Mutant::Outcome::no_effect : Mutant::Outcome::survived;
        } else {
            mutant.detail = trial.report.outcome();
        }
    }

    void require_same_files(const report::Report& report) const {
        if (report.tested.deployed_by_this_run && report.tested.files != result_.original.tested.files)
            throw Error("the lab's files have changed since it passed");
    }

    void note_gaps(const diff::Snapshot& snapshot) {
        for (const auto& gap : snapshot.gaps)
            if (!gap.is_among(request_.exclude) && !is_in(gap.str(), result_.not_compared))
                result_.not_compared.push_back(gap.str());
    }

    Task<Effects> effects_in(const diff::Snapshot& snapshot) {
        note_gaps(snapshot);
        const auto find = [&] { return headlines_between(original_, snapshot); };
        Effects effects;
        effects.headlines = co_await process::on_thread(find);
        for (const auto& headline : effects.headlines)
            effects.summaries.push_back(headline.summary());
        if (original_.restless.empty() && !snapshot.restless.empty())
            effects.summaries.push_back("the lab does not come to rest: " + join_some(snapshot.restless));
        co_return effects;
    }

    Task<> look_for_effects(Job& job, engine::LiveLab& lab, diff::Snapshot snapshot) {
        const auto effects = co_await effects_in(snapshot);
        job.mutant.effects = effects.summaries;
        if (effects.summaries.empty())
            co_return;
        auto suggestions = suggest_checks(original_, snapshot, effects.headlines);
        if (const auto& sign = job.mistake.sign)
            suggestions.push_back({{"type", std::string("command")},
                                   {"node", job.mistake.node},
                                   {"run", sign->command},
                                   {"contains", sign->output}});
        for (auto& keys : suggestions)
            if (auto check = check::parse_addition(input::flow_yaml(keys), file_))
                job.candidates.push_back({std::move(keys), std::move(*check)});
        const auto try_one = [&](Candidate& candidate) { return try_on_mutant(lab, candidate); };
        co_await process::for_each(job.candidates, try_one);
        std::erase_if(job.candidates, [](const Candidate& each) { return !each.fails_on_mutant; });
    }

    // A second boot of the original shows which of the candidates pass there, and what differs from boot to
    // boot without any mistake.
    Task<> confirm_survivors() {
        std::vector<Job*> survivors;
        for (auto& job : jobs_)
            if (job.mutant.outcome == Mutant::Outcome::survived)
                survivors.push_back(&job);
        if (survivors.empty() || stop_.stop_requested())
            co_return;
        progress_.enter("trying checks to suggest on the lab as it is");
        check::CheckFile trial{file_.lab, file_.timeout};
        std::map<Suggestion, std::size_t> place_of;
        for (const auto* job : survivors)
            for (const auto& candidate : job->candidates)
                if (place_of.emplace(candidate.keys, trial.checks.size()).second)
                    trial.checks.push_back(candidate.check);

        auto report = blank_report(trial);
        Strings unsteady;
        engine::Progress unseen;
        const Work work = [&](engine::LiveLab& lab, const runtime::Boot& /*boot*/, Stop stop) {
            return boot_again(lab, trial, report, unsteady, std::move(stop));
        };
        co_await with_lab(file_.lab, options_, labs_, unseen, work, report, stop_);
        if (!report.error.empty())
            throw Error("in the second boot of the lab as it is: {}", report.error);
        require_same_files(report);

        for (auto* job : survivors) {
            auto& mutant = job->mutant;
            std::erase_if(mutant.effects, [&](const std::string& effect) { return is_in(effect, unsteady); });
            const auto passing = std::ranges::find_if(job->candidates, [&](const Candidate& candidate) {
                return report.checks[place_of.at(candidate.keys)].passed;
            });
            if (mutant.effects.empty())
                mutant.outcome = Mutant::Outcome::no_effect;
            else if (passing != job->candidates.end())
                mutant.suggestion = passing->keys;
        }
    }

    // Ties are pinned only afterwards, since `run` will leave them alone.
    Task<> boot_again(engine::LiveLab& lab, const check::CheckFile& trial, report::Report& report,
                      Strings& unsteady, Stop stop) {
        engine::Progress unseen;
        engine::CheckRun run{trial.checks, report.checks, report.warnings, trial.timeout};
        run.explains_failures = false;
        co_await engine::run_checks(lab, run, unseen, stop);
        co_await pin_ties(lab, stop);
        lab.rest_history() = {};
        const auto snapshot = co_await capture_after_checks(lab, request_.exclude, unseen, stop);
        const auto effects = co_await effects_in(snapshot);
        unsteady = effects.summaries;
    }

    const MutationRequest& request_;
    Options options_;
    runtime::LabSource& labs_;
    engine::Progress& progress_;
    Stop stop_;
    process::Limit places_;
    check::CheckFile file_;
    diff::Snapshot original_;
    std::vector<Job> jobs_;
    report::Mutation result_;
};

} // namespace

Task<report::Mutation> mutate(const MutationRequest& request, runtime::LabSource& labs,
                              engine::Progress& progress, Stop stop) {
    Mutator mutator(request, labs, progress, std::move(stop));
    co_return co_await mutator.run();
}

} // namespace netdryrun::workflow

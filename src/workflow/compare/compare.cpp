#include "netdryrun/workflow/compare/compare.hpp"

#include "netdryrun/diff/confirmation.hpp"
#include "netdryrun/engine/checking.hpp"
#include "netdryrun/process/thread.hpp"
#include "netdryrun/workflow/compare/further_boots.hpp"
#include "netdryrun/workflow/compare/git_tree.hpp"
#include "netdryrun/workflow/deep/deep.hpp"
#include "netdryrun/workflow/run/run.hpp"
#include "netdryrun/workflow/scenario/queue.hpp"
#include "netdryrun/workflow/tested.hpp"
#include "netdryrun/workflow/with_lab.hpp"

namespace netdryrun::workflow {
namespace {

Task<check::CheckFile> load_side(const fs::path& path, const topology::LoadOptions& options) {
    const auto load = [&] { return check::load_with_any_checks(path, options); };
    co_return co_await process::on_thread(load);
}

// For the nodes whose tables were too large to keep, what shows the first prefix of each headline.
net::Questions about_differences(const std::vector<diff::Headline>& headlines,
                                 const diff::Snapshot& snapshot) {
    constexpr std::size_t most_prefixes = 100;
    std::set<std::string> abridged;
    for (const auto& reply : snapshot.evidence)
        if (reply->output_bytes > 0)
            abridged.insert(reply->node);
    std::set<std::tuple<std::string, std::string, net::Prefix>> places;
    for (const auto& headline : headlines)
        for (const auto& member : headline.first.members)
            if (const auto& change = *member.change;
                !diff::subject_of(change.aspect) && change.table.empty() &&
                snapshot.routers.contains(change.node) && abridged.contains(change.node) &&
                places.size() < most_prefixes)
                places.emplace(change.node, change.vrf, member.prefix);
    net::Questions questions;
    for (const auto& [node, vrf, prefix] : places)
        questions.push_back({node, net::RouteQuery{.vrf = vrf, .prefix = prefix, .proves_absence = true}});
    return questions;
}

class Comparer {
public:
    Comparer(const ComparisonRequest& request, runtime::LabSource& labs, engine::Progress& progress,
             const Stop& stop)
        : request_(request), options_(request.options), labs_(labs), progress_(progress), interrupt_(stop),
          stop_(stop) {
        options_.is_copy = options_.allow_boot_errors = true;
    }

    Task<report::Comparison> run() {
        result_.started = timestamp();
        result_.excluded = request_.exclude;
        try {
            co_await load();
            progress_.enter("booting both labs");
            co_await process::both(examine(before_, result_.before), examine(after_, result_.after));
            co_await confirm();
            co_await run_trials();
        } catch (const std::exception& error) {
            result_.error = error.what();
        }
        if (interrupt_.stop_requested())
            result_.error = interrupted;
        else if (!is_compared_)
            give_up("the labs were not compared");
        advise_pull_of_base();
        result_.conclude();
        relabel();
        result_.finished = timestamp();
        result_.duration = std::max(result_.before.report.duration, result_.after.report.duration);
        co_return std::move(result_);
    }

private:
    struct Party {
        const char* name;
        check::CheckFile file = {};
        engine::Progress progress = {};
        std::optional<platform::BootErrors> boot_errors = std::nullopt;
        bool has_begun = false, is_captured = false;
    };

    Task<> load() {
        after_.file = co_await load_side(request_.after, request_.load_options);
        if (request_.base.empty())
            before_.file = co_await load_side(request_.before, request_.load_options);
        else
            co_await load_base();
        before_.file.checks.clear();
        before_.file.scenarios.clear();
        Strings nodes;
        for (auto* party : {&before_, &after_})
            std::ranges::copy(party->file.lab.topology.node_names(), std::back_inserter(nodes));
        diff::refuse_unknown_exclusions(request_.exclude, nodes);
        if (request_.intent.empty())
            co_return;
        const auto bytes = read_file(request_.intent);
        result_.intent_file = request_.intent.string();
        result_.intent_sha256 = sha256(bytes);
        intent_ = diff::parse_intent(bytes, result_.intent_file, nodes);
        std::ranges::copy_if(intent_, std::back_inserter(deep_intent_), needs_trials);
        std::erase_if(intent_, needs_trials);
    }

    Task<> load_base() {
        auto& tree = git_.emplace();
        co_await tree.check_out(request_.base, request_.after, stop_.token());
        auto options = request_.load_options;
        if (!options.root.empty())
            options.root = tree.counterpart(options.root);
        // The check file may be newer than the revision.
        const auto same = tree.counterpart(after_.file.lab.path);
        const auto path = fs::exists(same) ? same : tree.counterpart(after_.file.lab.topology.file);
        before_.file = co_await load_side(path, options);
        auto used = before_.file.lab.topology.files;
        used.insert(before_.file.lab.topology.file);
        for (const auto& path : used)
            if (const auto real = fs::weakly_canonical(path);
                is_within(real, tree.repository()) && !is_within(real, tree.counterpart(tree.repository())))
                throw Error("the lab at {} uses {} from the work tree, and so would run the change too; make "
                            "the path relative",
                            request_.base, path.string());
    }

    Task<> examine(Party& party, report::Side& side) {
        side.report = blank_report(party.file);
        party.progress.on_phase = [&](const engine::Progress& own) {
            party.has_begun = true;
            if (party.boot_errors)
                progress_.enter(fmt::format("{}: {}", party.name, own.phase));
        };
        const Work work = [&](engine::LiveLab& lab, const runtime::Boot& boot, Stop stop) {
            party.boot_errors = boot.errors;
            return observe(party, side, lab, std::move(stop));
        };
        progress_.labs[party.name] = &party.progress;
        auto life =
            with_lab(party.file.lab, options_, labs_, party.progress, work, side.report, stop_.token());
        co_await process::finally(std::move(life), [&] { progress_.labs.erase(party.name); });
        if (!party.file.checks.empty())
            side.report.conclude();
        if (!side.report.error.empty())
            give_up(fmt::format("{}: {}", party.name, side.report.error));
    }

    void give_up(const std::string& error) {
        if (result_.error.empty())
            result_.error = error;
        stop_.request();
    }

    Task<> observe(Party& party, report::Side& side, engine::LiveLab& lab, Stop stop) {
        refuse_new_boot_errors();
        co_await pin_ties(lab, stop);

        // The checks wait for rest on terms of their own.
        auto checked = lab.view(stop);
        auto capture = capture_at_rest(lab, request_.exclude, request_.timeout, party.progress, stop);
        co_await process::both(process::into(side.snapshot, std::move(capture)),
                               run_own_checks(party, side.report, checked, stop));
        co_await look_deeper(lab, side.snapshot, request_, party.progress, stop);
        co_await compare_when_both_are_captured(party, side, lab, stop);
        ScenarioQueue scenarios(party.file, options_, side.report);
        co_await scenarios.run_on_main(checked, party.progress, stop);
    }

    // A side with tables too large to keep stays up until it is known what differs, and is then asked about
    // that. It does not wait for a side that has no room to boot.
    Task<> compare_when_both_are_captured(Party& party, report::Side& side, engine::LiveLab& lab, Stop stop) {
        const auto& other = &party == &before_ ? after_ : before_;
        party.is_captured = true;
        if (other.is_captured && !stop.stop_requested()) {
            const auto find = [&] { find_differences(); };
            co_await process::on_thread(find);
            is_compared_ = true;
            compared_.notify_all();
        }
        auto& evidence = side.snapshot.evidence;
        if (std::ranges::none_of(evidence, [](const auto& reply) { return reply->output_bytes > 0; }))
            co_return;
        while (!is_compared_ && other.has_begun && !stop.stop_requested())
            co_await compared_.wait(stop);
        if (!is_compared_)
            co_return;
        const auto questions = about_differences(result_.headlines, side.snapshot);
        engine::Reading reading;
        co_await lab.read(questions, reading);
        std::ranges::move(reading.evidence, std::back_inserter(evidence));
    }

    void find_differences() {
        result_.differs_in_node_settings = hash_setup(before_.file.lab) != hash_setup(after_.file.lab) ||
                                           before_.file.lab.platforms != after_.file.lab.platforms;
        edits_ = diff::edits_between(before_.file.lab, after_.file.lab);
        if (git_)
            for (auto& edit : edits_)
                edit.before.file = git_->relabelled(edit.before.file);
        auto& confirmation = confirmation_.emplace(result_.before.snapshot, result_.after.snapshot, intent_);
        result_.unmet_intent = confirmation.unmet_intent();
        result_.take(confirmation.findings(), edits_);
    }

    Task<> confirm() {
        if (!is_compared_ || stop_.requested() || result_.undeclared() == 0)
            co_return;
        if (result_.has_identical_files()) {
            confirmation_->accept_all();
        } else {
            const FurtherBoots boots{before_.file.lab, after_.file.lab, request_, options_, labs_};
            co_await boot_to_confirm(boots, *confirmation_, result_, progress_, stop_.token());
        }
        const auto take = [&] { result_.take(confirmation_->findings(), edits_); };
        co_await process::on_thread(take);
    }

    // A lab that is not at rest has no healthy state to start from, and cannot pass anyway.
    Task<> run_trials() {
        const Version before{before_.file.lab, result_.before.snapshot},
            after{after_.file.lab, result_.after.snapshot};
        if (!request_.is_deep || !is_compared_ || stop_.requested() || !before.snapshot.restless.empty() ||
            !after.snapshot.restless.empty())
            co_return;
        const auto began = process::steady_now();
        result_.deep =
            co_await compare_deeply(request_, before, after, deep_intent_, labs_, progress_, stop_.token());
        for (auto* side : {&result_.before, &result_.after})
            side->report.real_duration += process::steady_now() - began;
        std::ranges::copy(result_.deep->unmet_intent, std::back_inserter(result_.unmet_intent));
        std::ranges::copy(result_.deep->warnings, std::back_inserter(result_.warnings));
        const auto take = [&] { result_.take(confirmation_->findings(), edits_); };
        co_await process::on_thread(take);
    }

    Task<> run_own_checks(Party& party, report::Report& report, engine::LiveLab& lab, Stop stop) {
        co_await list_session_checks(lab, party.file, report, stop);
        const engine::CheckRun run{party.file.checks, report.checks, report.warnings, party.file.timeout};
        if (!party.file.checks.empty())
            co_await engine::run_checks(lab, run, party.progress, stop);
    }

    void refuse_new_boot_errors() {
        if (!before_.boot_errors || !after_.boot_errors || request_.options.allow_boot_errors)
            return;
        auto fresh = *after_.boot_errors;
        for (const auto& old : *before_.boot_errors) {
            const auto same =
                std::ranges::find_if(fresh, [&](const auto& error) { return error.is_covered_by(old); });
            if (same != fresh.end())
                fresh.erase(same);
        }
        result_.after.report.boot_errors = fresh;
        if (!fresh.empty())
            give_up("AFTER has boot errors that BEFORE has not:\n" + platform::explain(fresh));
    }

    // The revision's files will be gone, so a pull must find them for itself.
    void advise_pull_of_base() {
        if (!git_)
            return;
        const auto correct = [&](std::string& text) {
            text = replace_all(text, runtime::pull_command(before_.file.lab),
                               runtime::pull_command(after_.file.lab) + " --base " +
                                   shell_line({request_.base}));
        };
        correct(result_.error);
        for (auto& warning : result_.before.report.warnings)
            correct(warning.text);
    }

    void relabel() {
        if (!git_)
            return;
        for (auto* text :
             {&result_.error, &result_.before.report.config, &result_.before.report.tested.config})
            *text = git_->relabelled(*text);
    }

    const ComparisonRequest& request_;
    Options options_;
    runtime::LabSource& labs_;
    engine::Progress& progress_;
    Stop interrupt_;
    process::ChildStop stop_;
    std::optional<GitTree> git_;
    Party before_{"BEFORE"}, after_{"AFTER"};
    diff::Intent intent_, deep_intent_;
    diff::Edits edits_;
    std::optional<diff::Confirmation> confirmation_;
    bool is_compared_ = false;
    process::Signal compared_;
    report::Comparison result_;
};

} // namespace

Task<report::Comparison> compare_labs(const ComparisonRequest& request, runtime::LabSource& labs,
                                      engine::Progress& progress, Stop stop) {
    Comparer comparer(request, labs, progress, stop);
    co_return co_await comparer.run();
}

} // namespace netdryrun::workflow

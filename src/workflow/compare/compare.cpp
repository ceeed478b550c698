#include "netdryrun/workflow/compare/compare.hpp"

#include "netdryrun/engine/checking.hpp"
#include "netdryrun/platform/frr/tables.hpp"
#include "netdryrun/workflow/compare/git_tree.hpp"
#include "netdryrun/workflow/run/run.hpp"
#include "netdryrun/workflow/scenario/queue.hpp"
#include "netdryrun/workflow/with_lab.hpp"

namespace netdryrun::engine {
namespace {

// Left alone, BGP gives a tie to the path that came first, and every router downstream then differs from
// boot to boot. With these, both labs break ties the same way, and nothing but ties is affected.
Task<> pin_ties(Site& site, const std::string& node, Stop stop) {
    if (site.file.driver_of(node) != &platform::frr)
        co_return;
    const auto config =
        co_await site.command(node, platform::Command::vtysh("show running-config bgpd"), stop);
    Strings statements;
    for (const auto line : lines(config))
        if (line.starts_with("router bgp "))
            statements.insert(statements.end(), {std::string(line), "bgp bestpath compare-routerid",
                                                 "bgp deterministic-med", "exit"});
    co_await site.command(node, platform::frr_configuration(statements), stop);
}

class Comparer {
public:
    Comparer(const ComparisonRequest& request, Context context, Progress& progress, const Stop& stop)
        : request_(request), options_(request.options), context_(context), progress_(progress),
          interrupt_(stop), stop_(stop) {
        options_.is_copy = options_.allow_boot_errors = true;
    }

    Task<compare::Comparison> run() {
        const auto began = context_.clock.now();
        result_.started = timestamp();
        result_.excluded = request_.exclude;
        try {
            co_await load();
            progress_.enter("booting both labs");
            co_await process::both(examine(before_, result_.before), examine(after_, result_.after));
        } catch (const std::exception& error) {
            result_.error = error.what();
        }
        if (interrupt_.stop_requested())
            result_.error = interrupted;
        result_.conclude(intent_);
        relabel();
        result_.finished = timestamp();
        result_.duration = context_.clock.now() - began;
        co_return std::move(result_);
    }

private:
    struct Party {
        const char* name;
        check::CheckFile file = {};
        Progress progress = {};
        std::optional<std::vector<runtime::BootFault>> faults = std::nullopt;
    };

    Task<> load() {
        after_.file = check::load_lab(request_.after, request_.load_options);
        if (request_.base.empty())
            before_.file = check::load_lab(request_.before, request_.load_options);
        else
            co_await load_base();
        before_.file.checks.clear();
        before_.file.scenarios.clear();
        Strings nodes;
        for (auto* party : {&before_, &after_}) {
            adopt_frr_nodes(party->file);
            std::ranges::copy(party->file.topology.node_names(), std::back_inserter(nodes));
        }
        for (const auto& item : request_.exclude)
            if (const auto node = split(item, ':').front();
                !is_in(node, nodes) && (node != item || !names_a_family(item)))
                throw Error("--exclude: '{}' is no node or address family{}", node,
                            did_you_mean(node, nodes));
        if (request_.intent.empty())
            co_return;
        const auto bytes = read_file(request_.intent);
        result_.intent_file = request_.intent.string();
        result_.intent_sha256 = sha256(bytes);
        intent_ = compare::parse_intent(bytes, result_.intent_file, nodes);
    }

    static bool names_a_family(std::string_view word) {
        return word == "evpn" || word.starts_with("view-") ||
               ((word.starts_with("ipv4-") || word.starts_with("ipv6-")) &&
                !is_one_of(word.substr(5), {"unicast"}));
    }

    Task<> load_base() {
        auto& tree = git_.emplace();
        co_await tree.check_out(request_.base, request_.after, stop_.token());
        auto options = request_.load_options;
        if (!options.root.empty())
            options.root = tree.counterpart(options.root);
        // The check file may be newer than the revision.
        const auto same = tree.counterpart(after_.file.path);
        before_.file =
            check::load_lab(fs::exists(same) ? same : tree.counterpart(after_.file.topology.file), options);
        auto used = before_.file.topology.files;
        used.insert(before_.file.topology.file);
        for (const auto& path : used)
            if (const auto real = fs::weakly_canonical(path);
                is_within(real, tree.repository()) && !is_within(real, tree.counterpart(tree.repository())))
                throw Error("the lab at {} uses {} from the work tree, and so would run the change too; make "
                            "the path relative",
                            request_.base, path.string());
    }

    Task<> examine(Party& party, compare::Side& side) {
        side.report = blank_report(party.file);
        party.progress.on_phase = [&](const Progress& own) {
            if (party.faults)
                progress_.enter(fmt::format("{}: {}", party.name, own.phase));
        };
        const Work work = [&](Site& site, report::Report& /*report*/, Stop stop) {
            return observe(party, side, site, std::move(stop));
        };
        co_await with_lab(party.file, options_, context_, party.progress, work, side.report, stop_.token());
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

    Task<> observe(Party& party, compare::Side& side, Site& site, Stop stop) {
        party.faults = site.boot.faults;
        refuse_new_boot_faults();
        const auto speakers = site.bgp_speakers();
        const auto pin = [&](const std::string& node) { return pin_ties(site, node, stop); };
        co_await process::for_each(speakers, pin);
        party.progress.enter("waiting for the lab to go quiet");
        const Judging judging{party.file.checks, side.report.checks, side.report.warnings};
        auto snapshot = snapshot_when_quiet(site, request_.exclude, request_.timeout, stop);
        co_await process::both(process::into(side.snapshot, std::move(snapshot)), judge(site, judging, stop));
        ScenarioQueue scenarios(party.file, side.report);
        co_await scenarios.run_on_main(site, stop);
    }

    void refuse_new_boot_faults() {
        if (!before_.faults || !after_.faults || request_.options.allow_boot_errors)
            return;
        auto fresh = *after_.faults;
        for (const auto& old : *before_.faults) {
            const auto same = std::ranges::find_if(fresh, [&](const auto& fault) {
                return fault.node == old.node && fault.identity == old.identity;
            });
            if (same != fresh.end())
                fresh.erase(same);
        }
        if (!fresh.empty())
            give_up("AFTER has boot errors that BEFORE has not:\n" + runtime::explain(fresh));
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
    Context context_;
    Progress& progress_;
    Stop interrupt_;
    process::ChildStop stop_;
    std::optional<GitTree> git_;
    Party before_{"BEFORE"}, after_{"AFTER"};
    compare::Intent intent_;
    compare::Comparison result_;
};

} // namespace

Task<compare::Comparison> compare_labs(const ComparisonRequest& request, Context context, Progress& progress,
                                       Stop stop) {
    Comparer comparer(request, context, progress, stop);
    co_return co_await comparer.run();
}

} // namespace netdryrun::engine

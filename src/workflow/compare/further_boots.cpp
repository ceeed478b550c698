#include "netdryrun/workflow/compare/further_boots.hpp"

#include "netdryrun/process/thread.hpp"

namespace netdryrun::workflow {
namespace {

/// One more boot of a side.
struct FurtherBoot {
    const platform::LabDefinition& definition;
    report::Side& side;
    diff::Snapshot snapshot = {};
    std::string error = {};
};

Task<> observe_again(engine::LiveLab& lab, diff::Snapshot& snapshot, const ComparisonRequest& request,
                     engine::Progress& progress, Stop stop) {
    co_await pin_ties(lab, stop);
    snapshot = co_await capture_at_rest(lab, request.exclude, request.timeout, progress, stop);
    co_await look_deeper(lab, snapshot, request, progress, stop);
    snapshot.evidence.clear();
}

Task<> boot_again(const FurtherBoots& boots, FurtherBoot& boot, Stop stop) {
    engine::Progress unseen;
    auto report = blank_report(boot.definition);
    const Work work = [&](engine::LiveLab& lab, const runtime::Boot& /*boot*/, Stop inner) {
        return observe_again(lab, boot.snapshot, boots.request, unseen, std::move(inner));
    };
    co_await with_lab(boot.definition, boots.options, boots.labs, unseen, work, report, stop);
    ++boot.side.boots;
    boot.error = report.error;
    if (boot.error.empty() && report.tested.files != boot.side.report.tested.files)
        boot.error = "its files have changed";
    if (!boot.error.empty())
        boot.snapshot.restless = {boot.error};
}

} // namespace

Task<> look_deeper(engine::LiveLab& lab, diff::Snapshot& snapshot, const ComparisonRequest& request,
                   engine::Progress& progress, Stop stop) {
    if (stop.stop_requested())
        co_return;
    progress.enter("sending traffic");
    co_await complete_snapshot(lab, snapshot, request.exclude);
    co_await add_traffic(lab, snapshot, request.exclude, request.timeout, stop);
}

Task<> boot_to_confirm(const FurtherBoots& boots, diff::Confirmation& confirmation,
                       report::Comparison& comparison, engine::Progress& progress, Stop stop) {
    using Next = diff::Confirmation::Next;
    const auto most = boots.request.most_boots;
    for (auto next = confirmation.next(comparison.has_likely_cause);
         next != Next::nothing && comparison.before.boots < most && !stop.stop_requested();
         next = confirmation.next(comparison.has_likely_cause)) {
        progress.enter(
            fmt::format("booting again to confirm the differences (boot {})", comparison.before.boots + 1));
        std::vector<FurtherBoot> round{{boots.before, comparison.before}};
        if (next == Next::both)
            round.push_back({boots.after, comparison.after});
        else if (comparison.before.boots + 1 < most)
            round.push_back({boots.before, comparison.before});
        const auto run = [&](FurtherBoot& boot) { return boot_again(boots, boot, stop); };
        const auto began = process::steady_now();
        co_await process::for_each(round, run);
        comparison.time_confirming += process::steady_now() - began;

        const auto weigh = [&] {
            for (auto& boot : round) {
                if (&boot.side == &comparison.before)
                    confirmation.add_before(std::move(boot.snapshot));
                else
                    confirmation.add_after(std::move(boot.snapshot));
            }
        };
        co_await process::on_thread(weigh);
        for (const auto& boot : round)
            if (const Warning warning{"not_confirmed", "", "a further boot failed: " + boot.error};
                !boot.error.empty() && !is_in(warning, comparison.warnings))
                comparison.warnings.push_back(warning);
    }
}

} // namespace netdryrun::workflow

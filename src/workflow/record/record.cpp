#include "netdryrun/workflow/record/record.hpp"

#include "netdryrun/check/check_file.hpp"
#include "netdryrun/process/thread.hpp"
#include "netdryrun/workflow/record/baseline.hpp"
#include "netdryrun/workflow/with_lab.hpp"

namespace netdryrun::workflow {
namespace {

Task<> observe(engine::LiveLab& lab, Seconds timeout, diff::Snapshot& snapshot, Survey& survey,
               engine::Progress& progress, Stop stop) {
    const Strings nothing_excluded;
    snapshot = co_await capture_at_rest(lab, nothing_excluded, timeout, progress, stop);
    if (!stop.stop_requested())
        survey = co_await survey_lab(lab, snapshot);
}

} // namespace

void refuse_to_overwrite(const fs::path& file, bool force) {
    if (!force && fs::exists(fs::symlink_status(file)))
        throw Error("{} exists; --force replaces it", file.string());
}

std::string Recording::outcome() const {
    if (checks == 0)
        return report.outcome();
    return fmt::format(
        "wrote {} to {}{}", counted(checks, "check"), file.string(),
        left_out.empty() ? "" : fmt::format(", but left {} out", counted(left_out.size(), "thing")));
}

Task<Recording> record(const RecordRequest& request, runtime::LabSource& labs, engine::Progress& progress,
                       Stop stop) {
    const auto load = [&] { return check::load_lab(request.path, request.load_options); };
    auto lab = co_await process::on_thread(load);
    Recording recording{blank_report(lab), request.file};
    if (recording.file.empty())
        recording.file = check::check_file_at(lab.path.parent_path() / ".");
    request.load_options.confine(recording.file);
    refuse_to_overwrite(recording.file, request.force);
    const auto named = check::check_file_at(request.path);
    check::take_setup(fs::exists(named) && named != lab.path ? named : recording.file, lab);

    diff::Snapshot snapshot;
    Survey survey;
    const Work work = [&](engine::LiveLab& live, const runtime::Boot& /*boot*/, Stop inner) {
        lab.platforms = live.platforms();
        return observe(live, request.timeout, snapshot, survey, progress, std::move(inner));
    };
    auto& report = recording.report;
    co_await with_lab(lab, request.options, labs, progress, work, report, stop);
    if (!report.error.empty())
        co_return recording;

    const auto write = [&] {
        return write_baseline(std::exchange(snapshot, {}), survey, lab, recording.file);
    };
    auto baseline = co_await process::on_thread(write);
    recording.left_out = std::move(baseline.left_out);
    if (baseline.checks == 0) {
        report.status = report::Status::failed;
        recording.left_out.emplace_back(
            "everything: no session is established and no route is learned, so no file was written");
        co_return recording;
    }
    refuse_to_overwrite(recording.file, request.force);
    const auto save = [&] {
        fs::create_directories(fs::absolute(recording.file).parent_path());
        write_file(recording.file, baseline.text);
    };
    co_await process::on_thread(save);
    recording.checks = baseline.checks;
    report.status = recording.left_out.empty() ? report::Status::passed : report::Status::failed;
    co_return recording;
}

} // namespace netdryrun::workflow

#include "netdryrun/engine/run.hpp"

#include "netdryrun/cli/console.hpp"
#include "netdryrun/cli/report_files.hpp"
#include "netdryrun/process/loop.hpp"

namespace netdryrun::cli {
namespace {

Task<> store(Task<report::Report> run, report::Report& report) {
    report = co_await std::move(run);
}

Task<> run_one(const Settings& settings, const check::CheckFile& file, Console& console,
               report::Report& report, Stop stop) {
    lab::Machine machine(settings.runtime);
    engine::SteadyClock clock;
    const engine::Context context{clock, machine};
    engine::Progress progress;
    console.follow(progress, file.topology.name);
    const auto status = [&] { return describe(progress); };
    co_await console.while_showing(
        status, store(engine::run(file, settings.options, context, progress, stop), report));
}

} // namespace

int run(const Settings& settings) {
    process::defer_interrupts();
    const auto path = check::check_file_at(settings.paths.front());
    claim_reports(settings.reports, path.string());
    Console console;
    report::Report report;
    int signal = 0;
    try {
        const auto file = check::load(path, load_options());
        signal = process::run_main(
            [&](Stop stop) { return run_one(settings, file, console, report, std::move(stop)); });
    } catch (const Error& error) {
        report = report::error_report(path.string(), error.what());
    }
    print_report(console, report);
    write_reports(settings.reports, report);
    return signal == 0 ? report::exit_code_of(report.status) : exit_signal_base + signal;
}

} // namespace netdryrun::cli

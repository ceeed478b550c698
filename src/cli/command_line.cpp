#include "netdryrun/cli/console.hpp"
#include "netdryrun/cli/report_files.hpp"

#include <CLI/CLI.hpp>

#include <csignal>

namespace netdryrun::cli {
namespace {

class CommandLine {
public:
    CommandLine() {
        app_.set_version_flag("--version", fmt::format("netdryrun {}", report::version()));
        app_.footer(
            "PATH is a netdryrun.yml or its folder, '.' by default.\n"
            "Exit status: 0 passed, 1 failed, 2 error, 3 inconclusive, 128 + the signal if interrupted.");
        add_init();
        add_validate();
        add_run();
        add_check();
        add_list();
        add_exec();
        add_logs();
        add_destroy();
        add_merge();
        add_compare();
        add_record();
        add_mutate();
        add_pull();
        add_images();
        add_mcp();
    }

    int run(int argc, char** argv) {
        try {
            refuse_unknown_command(argc > 1 ? argv[1] : "");
            app_.parse(argc, argv);
        } catch (const CLI::Success& request) {
            return app_.exit(request);
        } catch (const CLI::ParseError& error) {
            spoil_earlier_reports(error.what());
            throw Error("{}; see 'netdryrun {}--help'", error.what(),
                        app_.get_subcommands().empty() ? ""
                                                       : app_.get_subcommands().front()->get_name() + " ");
        }
        if (app_.get_subcommands().empty()) {
            Console::complain(app_.help());
            return exit_error;
        }
        if (settings_.paths.empty())
            settings_.paths = {"."};
        return commands_.at(app_.get_subcommands().front()->get_name())(settings_);
    }

private:
    CLI::App& add_command(const std::string& name, const std::string& summary,
                          int (*action)(const Settings&)) {
        commands_[name] = action;
        return *app_.add_subcommand(name, summary);
    }

    void refuse_unknown_command(const std::string& word) const {
        Strings names;
        for (const auto& [name, action] : commands_)
            names.push_back(name);
        if (!word.empty() && !word.starts_with('-') && !commands_.contains(word))
            throw Error("there is no command '{}'{}", word, did_you_mean(word, names));
    }

    // A mistyped option must not leave the last run's pass in place.
    void spoil_earlier_reports(const std::string& error) {
        for (const auto& [option, path] : report_options_)
            if (!option->results().empty())
                *path = option->results().back();
        try {
            claim_reports(settings_.reports, report::Batch::of(report::error_report("", error)));
        } catch (const Error& trouble) {
            Console::complain(fmt::format("netdryrun: {}", trouble.what()));
        }
    }

    void add_path(CLI::App& command) {
        command
            .add_option_function<std::string>(
                "PATH", [this](const std::string& path) { settings_.paths = {path}; },
                "A check file or its folder")
            ->type_name("");
    }

    void add_runtime(CLI::App& command) {
        static const std::map<std::string, runtime::Runtime> runtimes{
            {"auto", runtime::Runtime::automatic},
            {"netns", runtime::Runtime::netns},
            {"containerlab", runtime::Runtime::containerlab}};
        command
            .add_option_function<std::string>(
                "--runtime", [this](const std::string& name) { settings_.runtime = runtimes.at(name); },
                "auto (the default) is containerlab if that is on PATH, else netns")
            ->check(CLI::IsMember(runtimes).description(""))
            ->type_name("auto|netns|containerlab");

        static const std::map<std::string, runtime::ClockChoice> clocks{
            {"auto", runtime::ClockChoice::automatic},
            {"lab", runtime::ClockChoice::lab},
            {"real", runtime::ClockChoice::real}};
        command
            .add_option_function<std::string>(
                "--clock", [this](const std::string& name) { settings_.clock = clocks.at(name); },
                "lab skips idle time. auto (the default) is lab for a netns lab that is booted, else real")
            ->check(CLI::IsMember(clocks).description(""))
            ->type_name("auto|lab|real");

        static const std::map<std::string, runtime::ImageChoice> choices{
            {"auto", runtime::ImageChoice::automatic},
            {"own", runtime::ImageChoice::own},
            {"host", runtime::ImageChoice::host}};
        command
            .add_option_function<std::string>(
                "--images", [this](const std::string& name) { settings_.images = choices.at(name); },
                "Under netns, auto (the default) runs a node's own image if it has been pulled, else the "
                "host's software")
            ->check(CLI::IsMember(choices).description(""))
            ->type_name("auto|own|host");
    }

    static void add_seconds(CLI::App& command, const std::string& name, Seconds least,
                            const std::string& help, const std::function<void(Seconds)>& take) {
        const auto set = [=](const std::string& text) {
            const Seconds value(to_number<double>(text).value_or(-1));
            if (!(value.count() >= least.count() && value <= longest_timer))
                throw CLI::ValidationError(name,
                                           fmt::format("'{}' is not a number of seconds from {:g} to {:g}",
                                                       text, least.count(), longest_timer.count()));
            take(value);
        };
        command.add_option_function<std::string>(name, set, help)->type_name("SECONDS");
    }

    static void add_seconds(CLI::App& command, const std::string& name, Seconds& value, Seconds least,
                            const std::string& help) {
        add_seconds(command, name, least, fmt::format("{} (default {:g})", help, value.count()),
                    [&value](Seconds given) { value = given; });
    }

    void add_timers(CLI::App& command) {
        constexpr Seconds shortest{0.01};
        auto& timers = settings_.options.timers;
        add_seconds(command, "--settle", timers.settle, Seconds(0),
                    "How long nothing may change for a lab to be at rest");
        add_seconds(command, "--hold", timers.hold, shortest, "How long a post-convergence check must hold");
        add_seconds(command, "--interval", timers.interval, shortest, "Time between samples");
        add_seconds(command, "--soak", Seconds(0),
                    "How long the lab is watched on at the end (default 200 on the lab clock, else 0)",
                    [this](Seconds given) { settings_.options.soak = given; });
    }

    void add_report(CLI::App& command, const std::string& name, std::string& path, const std::string& help) {
        report_options_.emplace_back(command.add_option(name, path, help)->type_name("FILE"), &path);
    }

    void add_judging(CLI::App& command) {
        add_runtime(command);
        add_timers(command);
        command.add_flag("--fail-fast", settings_.options.fail_fast, "End at the first certain failure");
        add_boot_tolerance(command);
        command.add_flag_function(
            "--scenarios,!--no-scenarios",
            [this](std::int64_t count) { settings_.options.run_scenarios = count > 0; },
            "Run the failure scenarios, or leave them out");
        add_reports(command);
    }

    void add_boot_tolerance(CLI::App& command) {
        command.add_flag("--allow-boot-errors", settings_.options.allow_boot_errors,
                         "Only warn of rejected config lines and failed exec lines");
    }

    void add_snapshotting(CLI::App& command) {
        add_runtime(command);
        add_timers(command);
        add_seconds(command, "--timeout", settings_.timeout, Seconds(0),
                    "How long to wait for a lab to come to rest");
        add_boot_tolerance(command);
        command.add_flag("--force", settings_.force, "Replace the file to write if it exists");
    }

    void add_exclude(CLI::App& command) {
        command
            .add_option("--exclude", settings_.exclude,
                        "Leave out a node, an address family, traffic or node:family")
            ->type_name("NAME")
            ->allow_extra_args(false)
            ->delimiter(',');
    }

    void add_compare() {
        auto& command = add_command(
            "compare", "Boot a lab before and after a change, and fail on any undeclared difference",
            cli::compare);
        command
            .add_option("PATH", settings_.paths,
                        "BEFORE and AFTER, or with --base just AFTER: topologies, check files or folders")
            ->type_name("");
        command.add_option("--base", settings_.base, "Take BEFORE from this git revision")
            ->type_name("GIT-REF");
        command.add_option("--intent", settings_.intent, "What is meant to change")->type_name("FILE");
        command.add_option("--write-intent", settings_.draft, "Draft an intent file from what was seen")
            ->type_name("FILE");
        add_exclude(command);
        command
            .add_option("--boots", settings_.boots, "Boot a side at most this often to confirm a difference")
            ->type_name("N")
            ->check(CLI::Range(1, 1000))
            ->capture_default_str();
        command.add_flag("--deep", settings_.deep,
                         "Also fail each link and router, and offer new routes, on both sides");
        add_spreading(command, "With --deep, spread each side's trials over N copies",
                      "the trials of --deep");
        add_snapshotting(command);
        add_report(command, "--json", settings_.reports.json, "Write the comparison as JSON");
        add_report(command, "--markdown", settings_.reports.markdown, "Write it as Markdown");
        add_report(command, "--junit", settings_.reports.junit, "Write it as JUnit XML");
        add_report(command, "--html", settings_.reports.html,
                   "Write it as a web page, with both labs on one picture");
    }

    void add_record() {
        auto& command =
            add_command("record", "Write a netdryrun.yml from what a known-good lab does", record);
        command.add_option("TOPOLOGY", settings_.paths, "A topology file or its folder")
            ->expected(0, 1)
            ->type_name("");
        command.add_flag_callback(
            "--running", [this] { settings_.options.deploy = false; },
            "Read the lab that is up, and boot none");
        add_snapshotting(command);
    }

    void add_init() {
        auto& command =
            add_command("init", "Write a lab and its checks from production's configurations", init);
        command
            .add_option("CONFIG", settings_.paths, "Configuration files, pasted ones too, or folders of them")
            ->type_name("");
        command.add_option("-o,--output", settings_.output, "The folder for the lab")->type_name("DIR");
        add_snapshotting(command);
    }

    void add_mutate() {
        auto& command = add_command(
            "mutate", "Make one mistake at a time in the configuration, and list those that no check notices",
            mutate);
        add_path(command);
        add_runtime(command);
        add_timers(command);
        add_boot_tolerance(command);
        add_exclude(command);
        add_spreading(command, "Try N mistakes at once", "the mistakes");
        add_report(command, "--json", settings_.reports.json, "Write each mistake and its outcome as JSON");
        add_report(command, "--markdown", settings_.reports.markdown,
                   "Write those that survived as Markdown");
    }

    void add_pull() {
        auto& command = add_command("pull", "Fetch labs' images into the cache, for the netns runtime", pull);
        auto* paths =
            command.add_option("PATH", settings_.paths, "Topologies, check files or folders")->type_name("");
        auto* base =
            command.add_option("--base", settings_.base, "Also fetch what they use at this git revision")
                ->type_name("GIT-REF");
        auto* load =
            command.add_option("--load", settings_.archive, "Take a 'docker save' or OCI archive instead")
                ->type_name("FILE")
                ->excludes(paths, base);
        command.add_option("--as", settings_.archive_name, "Give the archive's image this name")
            ->type_name("IMAGE")
            ->needs(load);
        command.footer("'netdryrun images' lists the cache, and 'netdryrun images --clear' empties it.");
    }

    void add_images() {
        add_command("images", "List the cache of images, or empty it", images)
            .add_flag("--clear", settings_.clear, "Remove every image that no lab is running");
    }

    void add_mcp() {
        auto& command = add_command("mcp", "Serve AI agents on standard input and output", serve_mcp);
        command
            .add_option("--root", settings_.root,
                        "Confine every path to this folder (default: the working one)")
            ->type_name("DIR");
        add_runtime(command);
        add_timers(command);
    }

    void add_reports(CLI::App& command) {
        auto& paths = settings_.reports;
        add_report(command, "--json", paths.json, "Write the verdict as JSON");
        add_report(command, "--junit", paths.junit, "Write it as JUnit XML");
        add_report(command, "--markdown", paths.markdown, "Write it as Markdown");
        add_report(command, "--html", paths.html, "Write it as one self-contained web page");
    }

    void add_report_folder(CLI::App& command) {
        add_report(command, "--report-dir", settings_.reports.folder,
                   "Write a JSON report on each lab, and a summary");
        command.get_option("--report-dir")->type_name("DIR");
    }

    void add_spreading(CLI::App& command, const std::string& parallel_help, const std::string& work) {
        constexpr int most_parallel = 10'000;
        command.add_option("--parallel", settings_.parallel, parallel_help)
            ->check(CLI::Range(1, most_parallel).description(""))
            ->type_name("N");
        const auto set_shard = [this](const std::string& text) {
            const auto parts = split(text, '/');
            const auto index = to_number<std::size_t>(parts.front()),
                       count = to_number<std::size_t>(parts.back());
            if (parts.size() != 2 || index < 1U || count < index)
                throw CLI::ValidationError("--shard", "'" + text + "' is not K/N with K from 1 to N");
            settings_.shard = {*index, *count};
        };
        command
            .add_option_function<std::string>("--shard", set_shard,
                                              "Run only part K of N of " + work + ", from 1")
            ->type_name("K/N");
    }

    void add_merge() {
        auto& command =
            add_command("merge", "Give one result from the report folders of a batch's shards", merge);
        command.add_option("DIR", settings_.paths, "Each shard's --report-dir")->required()->type_name("");
        add_reports(command);
        add_report_folder(command);
    }

    void add_validate() {
        add_command("validate", "Read check files and their topologies; start nothing", validate)
            .add_option("PATH", settings_.paths, "Check files or folders")
            ->type_name("");
    }

    void add_run() {
        auto& command = add_command("run", "Boot labs, check them and destroy them", cli::run);
        command
            .add_option("PATH", settings_.paths, "Check files, their folders, or folders to search for them")
            ->type_name("");
        add_judging(command);
        add_report_folder(command);
        add_spreading(command, "Run N labs at once, or spread one lab's scenarios over N copies", "the labs");
        command.add_flag("--watch", settings_.watch, "Run again whenever one of the lab's files is saved");
        auto& keep = settings_.options.keep;
        auto* always = command.add_flag_callback(
            "--keep", [&keep] { keep = workflow::Keep::always; }, "Leave the lab up");
        command
            .add_flag_callback(
                "--keep-on-failure", [&keep] { keep = workflow::Keep::on_failure; },
                "Leave the lab up unless it passed")
            ->excludes(always);
    }

    void add_check() {
        auto& command =
            add_command("check", "Check a lab that is already up, and change nothing in it", cli::run);
        add_path(command);
        add_judging(command);
        command.callback([this] { settings_.options.deploy = false; });
    }

    void add_list() { add_runtime(add_command("list", "Show the kept labs", list)); }

    void add_node(CLI::App& command) {
        add_path(command);
        command.get_option("PATH")->required();
        command.add_option("NODE", settings_.node, "A node of the topology")->required()->type_name("");
        add_runtime(command);
    }

    void add_exec() {
        auto& command = add_command("exec", "Run a command, or a shell, on a node of a kept lab", exec);
        add_node(command);
        command.add_option("COMMAND", settings_.command, "The command, after --. A shell by default")
            ->type_name("");
    }

    void add_logs() { add_node(add_command("logs", "Print the logs of a node of a kept lab", logs)); }

    void add_destroy() {
        auto& command = add_command("destroy", "Remove a kept lab", destroy);
        add_path(command);
        add_runtime(command);
    }

    CLI::App app_{"Tests a network change on real routing software before it reaches production.",
                  "netdryrun"};
    Settings settings_;
    std::map<std::string, int (*)(const Settings&)> commands_;
    std::vector<std::pair<const CLI::Option*, std::string*>> report_options_;
};

} // namespace

int main(int argc, char** argv) {
    // Past `ulimit -f` a write must fail, and not end the program with an earlier report in place.
    std::signal(SIGXFSZ, [](int) {});
    try {
        return CommandLine().run(argc, argv);
    } catch (const std::exception& error) {
        Console::complain(fmt::format("netdryrun: {}", error.what()));
        return exit_error;
    }
}

} // namespace netdryrun::cli

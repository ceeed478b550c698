#include "netdryrun/workflow/with_lab.hpp"

#include "netdryrun/workflow/tested.hpp"

namespace netdryrun::engine {
namespace {

// The version in a tag such as 10.2.1 or v8.4, if it has one.
std::string version_in_tag(std::string_view image) {
    const auto tag = split(split(image, '/').back(), ':');
    auto version = tag.size() == 2 ? tag.back() : std::string_view();
    version.remove_prefix(std::min(version.size(), version.find_first_of("0123456789")));
    version = version.substr(0, version.find_first_not_of("0123456789."));
    return std::string(contains(version, ".") ? version : "");
}

class LabLife {
public:
    LabLife(const check::CheckFile& file, const Options& options, Context context, Progress& progress,
            report::Report& report, Stop stop)
        : file_(file), options_(options), context_(context), progress_(progress), report_(report),
          stop_(std::move(stop)) {}

    Task<> perform(const Work& work) {
        const auto room = co_await context_.labs.room().enter(stop_);
        began_ = context_.clock.now();
        report_.started = timestamp();
        try {
            if (room)
                co_await examine(work);
        } catch (const std::exception& error) {
            report_.error = error.what();
        }
        if (stop_.stop_requested())
            report_.error = interrupted;
        co_await let_go();
        if (stop_.stop_requested() && !report_.kept)
            report_.error = interrupted;
        explain_unfinished_checks();
        report_.finished = timestamp();
        report_.duration = context_.clock.now() - began_;
    }

private:
    Task<> examine(const Work& work) {
        report_.tested = hash_files(file_);
        if (options_.deploy)
            co_await deploy();
        else
            co_await attach();
        census_ = co_await runtime::take_census(*lab_, file_, stop_);
        co_await review_boot();

        Sampler sampler(file_, *lab_, stop_);
        Site site{file_, options_, context_.clock, *lab_, sampler, boot_, census_, progress_, began_};
        co_await process::both(note_versions(sampler), work(site, report_, stop_));

        co_await require_no_losses();
        if (const auto changed = changed_since(report_.tested, file_); !changed.empty())
            throw Error("{} changed during the run, so the result is about neither version; run again",
                        join_some(changed));
    }

    Task<> deploy() {
        auto lab = context_.labs.make_lab(file_);
        report_.environment.runtime = lab->runtime();
        if (!options_.is_copy) {
            const auto running = co_await context_.labs.find_lab(file_, stop_);
            if (running)
                throw Error("lab {0} is already up, perhaps with older files. Test it as it is with "
                            "'netdryrun check {1}', or remove it with 'netdryrun destroy {1}'",
                            file_.topology.name, shell_line({file_.path.string()}));
        }
        progress_.enter(fmt::format("booting {} ({} runtime)", counted(file_.topology.nodes.size(), "node"),
                                    lab->runtime()));
        lab_ = std::move(lab);
        boot_ = co_await lab_->deploy(stop_);
        report_.tested.deployed_by_this_run = true;
    }

    Task<> attach() {
        lab_ = co_await context_.labs.find_lab(file_, stop_);
        if (!lab_)
            throw Error("lab {} is not up; start it with 'netdryrun run --keep' or with containerlab",
                        file_.topology.name);
        report_.environment.runtime = lab_->runtime();
        for (const auto& node : file_.topology.nodes)
            if (node.has_management_interface())
                boot_.routed_by_management.insert(node.name);
    }

    Task<> review_boot() {
        for (const auto& node : file_.topology.nodes) {
            if (!census_.nodes.contains(node.name))
                throw Error("node {} is not running", node.name);
            if (file_.driver_of(node.name) == &platform::frr)
                co_await note_missing_daemons(node);
        }
        std::ranges::stable_sort(boot_.faults, {}, &runtime::BootFault::node);
        std::ranges::copy(boot_.warnings, std::back_inserter(report_.warnings));
        if (!options_.allow_boot_errors && !boot_.faults.empty())
            throw Error("{}", runtime::explain(boot_.faults));
        for (const auto& fault : boot_.faults)
            report_.warnings.push_back({"boot_error", fault.node, fault.text});
    }

    Task<> note_missing_daemons(const topology::Node& node) {
        const auto missing = runtime::missing_frr_daemons(node, census_.daemons.at(node.name));
        for (const auto& daemon : missing) {
            const runtime::Loss loss{node.name, daemon, daemon + " is switched on, but is not running"};
            auto text = co_await runtime::describe(*lab_, loss, stop_);
            boot_.faults.push_back({node.name, std::move(text), daemon});
        }
    }

    Task<> require_no_losses() {
        constexpr std::size_t most_shown = 6;
        const auto census = co_await runtime::take_census(*lab_, file_, stop_);
        const auto losses = census.losses_since(census_);
        Strings described;
        for (const auto& loss : losses) {
            auto text = loss.text;
            if (described.size() < most_shown)
                text = co_await runtime::describe(*lab_, loss, stop_);
            described.push_back(std::move(text));
        }
        if (!described.empty())
            throw Error("during the run, {}", join_some(described, most_shown));
    }

    Task<> note_versions(Sampler& sampler) {
        auto& nodes = report_.environment.nodes;
        const auto note = [&](report::NodeInfo& node) { return note_version(sampler, node); };
        co_await process::for_each(nodes, note);
        std::set<std::string> images;
        for (const auto& node : nodes) {
            const auto wanted = version_in_tag(node.image);
            if (lab_->runtime() == "netns" && !wanted.empty() && node.software.starts_with("FRR") &&
                !(node.software + ".").starts_with("FRR " + wanted + ".") && images.insert(node.image).second)
                report_.warnings.push_back(
                    {"frr_version", "",
                     fmt::format("the lab ran on this machine's {}, not on the {} of its image {}",
                                 node.software, wanted, node.image)});
        }
    }

    Task<> note_version(Sampler& sampler, report::NodeInfo& node) {
        if (const auto* driver = file_.driver_of(node.name); driver && driver->routes) {
            const auto reading = co_await sampler.ask(node.name, net::VersionQuery());
            node.software = reading.answer.value_or("");
        }
    }

    bool should_keep() const {
        const bool has_passed = report_.error.empty() && report_.failed() == 0;
        return report_.tested.deployed_by_this_run && !stop_.stop_requested() &&
               (options_.keep == Keep::always || (options_.keep == Keep::on_failure && !has_passed));
    }

    Task<> let_go() {
        if (!lab_ || !options_.deploy)
            co_return;
        try {
            if (should_keep()) {
                co_await lab_->keep();
                report_.kept = true;
            }
        } catch (const std::exception& error) {
            report_.warnings.push_back({"not_kept", "", error.what()});
        }
        try {
            if (!report_.kept)
                co_await lab_->destroy();
        } catch (const std::exception& error) {
            report_.warnings.push_back({"not_destroyed", "", error.what()});
        }
    }

    void explain_unfinished_checks() {
        const auto* cause =
            report_.error.empty() ? "the run ended at its first failure" : "the run could not complete";
        for (auto& check : report_.checks)
            if (!check.finished && check.detail.empty())
                check.detail = fmt::format("not {}: {}", check.attempts > 0 ? "finished" : "run", cause);
    }

    const check::CheckFile& file_;
    const Options& options_;
    Context context_;
    Progress& progress_;
    report::Report& report_;
    Stop stop_;
    Seconds began_{0};
    std::unique_ptr<runtime::Lab> lab_;
    runtime::Boot boot_;
    runtime::Census census_;
};

} // namespace

Task<> with_lab(const check::CheckFile& file, const Options& options, Context context, Progress& progress,
                const Work& work, report::Report& report, Stop stop) {
    LabLife life(file, options, context, progress, report, std::move(stop));
    co_await life.perform(work);
}

} // namespace netdryrun::engine

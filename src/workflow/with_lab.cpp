#include "netdryrun/workflow/with_lab.hpp"

#include "netdryrun/process/thread.hpp"
#include "netdryrun/workflow/image_starts.hpp"
#include "netdryrun/workflow/missing_software.hpp"
#include "netdryrun/workflow/software.hpp"
#include "netdryrun/workflow/tested.hpp"

namespace netdryrun::workflow {
namespace {

class LabLife {
public:
    LabLife(const platform::LabDefinition& definition, const Options& options, runtime::LabSource& labs,
            engine::Progress& progress, report::Report& report, Stop stop)
        : definition_(definition), options_(options), labs_(labs), progress_(progress), report_(report),
          stop_(std::move(stop)) {}

    Task<> perform(const Work& work) {
        const auto room = co_await labs_.room().enter(stop_);

        const auto really_began = process::steady_now();
        report_.started = timestamp();
        try {
            if (room)
                co_await examine(work);
        } catch (const std::exception& error) {
            report_.error = error.what();
        }
        if (stop_.stop_requested())
            report_.error = interrupted;
        note_clock();
        co_await let_go();
        if (stop_.stop_requested() && !report_.kept)
            report_.error = interrupted;
        explain_unfinished_checks();
        report_.finished = timestamp();
        report_.duration = lab_ ? lab_->clock().now() - began_ : Seconds(0);
        report_.real_duration = process::steady_now() - really_began;
    }

private:
    Task<> examine(const Work& work) {
        const auto hash = [this] { return hash_files(definition_); };
        report_.tested = co_await process::on_thread(hash);
        if (options_.deploy)
            co_await deploy();
        else
            co_await attach();
        note_images();
        census_ = co_await engine::take_census(*lab_, stop_);
        for (const auto& node : definition_.topology.nodes)
            if (!census_.nodes.contains(node.name))
                throw Error("node {} is not running", node.name);

        auto timers = options_.timers;
        timers.soak = options_.soak.value_or(lab_->clock().default_soak());
        timers.is_soak_optional = !options_.soak;
        engine::LiveLab live(*lab_, census_, facts(), timers, began_, stop_);
        co_await note_versions(live);
        require_lab_clock(lab_->clock().obstacle());
        co_await review_boot(live);
        co_await review_missing_software(*lab_, live, report_, stop_);
        std::exception_ptr failure;
        try {
            co_await work(live, boot_, stop_);
        } catch (const Error&) {
            failure = std::current_exception();
        }
        // A daemon that died says more than whatever came of that.
        co_await live.require_no_losses(stop_);
        require_lab_clock(lab_->clock().obstacle());
        if (failure)
            std::rethrow_exception(failure);

        const auto hash_again = [this] { return changed_since(report_.tested, definition_); };
        const auto changed = co_await process::on_thread(hash_again);
        if (!changed.empty())
            throw Error("{} changed during the run, so the result is about neither version; run again",
                        join_some(changed));
    }

    engine::Sampler::Facts facts() const {
        engine::Sampler::Facts facts;
        for (const auto& [node, own] : lab_->platforms)
            facts[node].daemons = census_.daemon_names(node);
        for (const auto& node : boot_.routed_by_management)
            facts[node].management_interface = topology::management_interface;
        return facts;
    }

    Task<> deploy() {
        auto lab = labs_.make_lab(definition_);
        report_.environment.runtime = lab->runtime();
        if (lab->clock().is_real())
            require_lab_clock("only the netns runtime has it, and this lab's is " + lab->runtime());
        if (!options_.is_copy) {
            const auto running = co_await labs_.find_lab(definition_, stop_);
            if (running)
                throw Error("lab {0} is already up, perhaps with older files. Test it as it is with "
                            "'netdryrun check {1}', or remove it with 'netdryrun destroy {1}'",
                            definition_.topology.name, shell_line({definition_.path.string()}));
        }
        progress_.enter(fmt::format("booting {} ({} runtime)",
                                    counted(definition_.topology.nodes.size(), "node"), lab->runtime()));
        lab_ = std::move(lab);
        began_ = lab_->clock().now();
        lab_->boot_record = boot_record_of(report_.tested, definition_);
        boot_ = co_await lab_->deploy(stop_);
        report_.tested.deployed_by_this_run = true;
        if (!definition_.setup.by_node.empty()) {
            progress_.enter("running setup commands");
            co_await lab_->run_setup(boot_, stop_);
        }
        co_await await_image_starts(*lab_, boot_, stop_);
    }

    void require_lab_clock(const std::string& obstacle) const {
        if (labs_.needs_lab_clock() && !obstacle.empty())
            throw Error("the lab clock cannot be used: {}. Use --clock auto or real", obstacle);
    }

    void note_images() {
        for (auto& node : report_.environment.nodes) {
            node.digest = lab_->image_digest(node.name);
            // A lab that was already up booted by another command's choice.
            const auto choice = labs_.image_choice();
            const bool is_on_host = lab_->runs_host_software(node.name);
            if (choice != runtime::ImageChoice::automatic && lab_->platforms.contains(node.name) &&
                is_on_host != (choice == runtime::ImageChoice::host))
                throw Error("node {} runs {}, which --images rules out; destroy the lab and run it again",
                            node.name, is_on_host ? "this machine's software" : "its own image");
        }
    }

    void note_clock() {
        if (!lab_)
            return;
        report_.environment.clock = lab_->clock().is_real() ? "real" : "lab";
        if (const auto obstacle = lab_->clock().obstacle(); !obstacle.empty() && !labs_.needs_lab_clock())
            report_.warnings.push_back({"real_clock", "", "the lab went on the real clock: " + obstacle});
    }

    Task<> attach() {
        require_lab_clock("a lab that is already up runs in real time");
        lab_ = co_await labs_.find_lab(definition_, stop_);
        if (!lab_)
            throw Error("lab {} is not up; start it with 'netdryrun run --keep' or with containerlab",
                        definition_.topology.name);
        began_ = lab_->clock().now();
        report_.environment.runtime = lab_->runtime();
        for (const auto& node : definition_.topology.nodes)
            if (node.has_management_interface())
                boot_.routed_by_management.insert(node.name);
        warn_of_files_changed_since_boot();
    }

    void warn_of_files_changed_since_boot() {
        Strings changed;
        if (!lab_->boot_record.empty())
            changed = changed_since_boot(lab_->boot_record, report_.tested, definition_);
        else if (lab_->booted_at)
            changed = written_since_boot(*lab_->booted_at, report_.tested, definition_);
        if (!changed.empty())
            report_.warnings.push_back(
                {"files_changed", "",
                 fmt::format("{} {}changed since the lab booted. This result is about the lab as it runs; to "
                             "test the files, destroy it and run again",
                             join_some(changed), lab_->boot_record.empty() ? "may have " : "")});
    }

    Task<> review_boot(engine::LiveLab& live) {
        const auto review = [&](const report::NodeInfo& node) { return review_router(node, live); };
        co_await process::for_each(report_.environment.nodes, review);
        std::ranges::stable_sort(boot_.errors, {}, &platform::BootError::node);
        std::ranges::stable_sort(boot_.warnings, {}, &Warning::node);
        std::ranges::copy(boot_.warnings, std::back_inserter(report_.warnings));
        if (!options_.allow_boot_errors && !boot_.errors.empty()) {
            report_.boot_errors = boot_.errors;
            throw Error("{}", platform::explain(boot_.errors));
        }
        for (const auto& error : boot_.errors)
            report_.warnings.push_back({"boot_error", error.node, error.str()});
    }

    Task<> review_router(const report::NodeInfo& node, engine::LiveLab& live) {
        const auto* own = or_empty(lab_->platforms, node.name);
        if (!own || !own->startup())
            co_return;
        const platform::RunningRouter router{definition_.topology, *definition_.topology.find(node.name),
                                             node.software, census_.daemons.at(node.name)};
        const platform::Script::Procedure review = [&](platform::Script& script) {
            boot_.add_causes(own->startup()->review_router(router, script));
        };
        co_await live.perform(node.name, review, stop_);
    }

    Task<> note_versions(engine::LiveLab& live) {
        co_await note_software(live, report_);
        warn_of_other_versions(*lab_, report_);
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

    const platform::LabDefinition& definition_;
    const Options& options_;
    runtime::LabSource& labs_;
    engine::Progress& progress_;
    report::Report& report_;
    Stop stop_;
    Seconds began_{0};
    std::unique_ptr<runtime::Lab> lab_;
    runtime::Boot boot_;
    engine::Census census_;
};

} // namespace

Task<> with_lab(const platform::LabDefinition& definition, const Options& options, runtime::LabSource& labs,
                engine::Progress& progress, const Work& work, report::Report& report, Stop stop) {
    LabLife life(definition, options, labs, progress, report, std::move(stop));
    co_await life.perform(work);
}

report::Report blank_report(const platform::LabDefinition& definition) {
    const auto& topology = definition.topology;
    report::Report report{.lab = topology.name, .config = definition.path.string(), .started = timestamp()};
    for (const auto& node : topology.nodes)
        report.environment.nodes.push_back({node.name, node.kind, node.image, ""});
    for (const auto& link : topology.links)
        if (link.ends.size() == 2)
            report.environment.links.emplace_back(link.ends[0].str(), link.ends[1].str());
    return report;
}

} // namespace netdryrun::workflow

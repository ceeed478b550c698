#include "netdryrun/runtime/containerlab/containerlab.hpp"

#include "netdryrun/process/file_lock.hpp"
#include "netdryrun/process/loop.hpp"
#include "netdryrun/runtime/await_router.hpp"
#include "netdryrun/runtime/containerlab/deploy_log.hpp"
#include "netdryrun/runtime/containerlab/docker.hpp"
#include "netdryrun/runtime/containerlab/topology_copy.hpp"
#include "netdryrun/runtime/hosted_lab.hpp"

namespace netdryrun::runtime {
namespace {

using process::Access;

constexpr Seconds containerlab_limit{3600}; // It may pull images and boot virtual machines.
constexpr std::string_view made_network_marker = "made-network", boot_record_name = "boot-record";

fs::path containerlab_program() {
    if (auto program = process::find_program("containerlab"))
        return *program;
    throw Error("containerlab is not installed; put it on PATH, or use --runtime netns");
}

// containerlab takes every flag from the environment too, so an inherited CLAB_DESTROY_ALL would be obeyed.
process::Program containerlab_call(Strings arguments, const fs::path& folder) {
    Strings environment{"CLAB_VERSION_CHECK=disable", "NO_COLOR=1", "CLAB_LABDIR_BASE=" + folder.string()};
    for (char** variable = environ; *variable != nullptr; ++variable)
        if (!std::string_view(*variable).starts_with("CLAB_"))
            environment.emplace_back(*variable);
    arguments.insert(arguments.begin(), containerlab_program().string());
    return {std::move(arguments), std::move(environment)};
}

std::string containerlab_complaint(const Outcome& outcome) {
    const std::string_view log = outcome.errors;
    if (contains(log, "root privileges") || contains(log, "clab_admins") || contains(log, "sudo privileges"))
        return "containerlab needs root; run as root or join the clab_admins group, or use --runtime netns";
    const auto at = log.rfind("ERROR"); // It closes with a banner and the cause.
    return "containerlab failed: " + (at == std::string_view::npos || !outcome.failure.empty()
                                          ? outcome.complaint()
                                          : one_line(log.substr(at + std::strlen("ERROR")), 500));
}

// A locked folder belongs to a run in progress, which will destroy its lab.
bool is_kept(const Container& container) {
    return !container.user_file.empty() && !process::is_locked(container.deployed_file.parent_path());
}

class Containerlab final : public HostedLab {
public:
    using HostedLab::HostedLab;

    std::string runtime() const override { return "containerlab"; }
    bool shares_host() const override { return !clab::needs_whole_host(topology()); }

    Task<Boot> deploy(Stop stop) override {
        containerlab_program();
        co_await list_containers(machine(), stop);
        // The locks are on the two programs' own files: every user finds them, and they leave nothing behind.
        const auto access = shares_host() ? Access::shared : Access::exclusive;
        turn_ = co_await process::lock_file(process::find_program("docker").value(), access, stop);
        const auto log = co_await create_containers(stop);
        Boot boot;
        boot.errors = clab::failures_in(log, topology());
        const auto finish = [&](const topology::Node& node) { return boot_node(node, boot, stop); };
        co_await process::for_each(topology().nodes, finish);
        co_return boot;
    }

    Task<bool> attach(Stop stop) override {
        const auto containers = co_await list_containers(machine(), stop);
        const auto found = std::ranges::find_if(containers, [&](const Container& container) {
            std::error_code ignored;
            if (container.user_file.empty())
                return fs::equivalent(container.deployed_file, topology().file, ignored);
            return container.user_file == topology().file && is_kept(container);
        });
        if (found == containers.end())
            co_return false;
        name_ = found->lab;
        is_foreign_ = found->user_file.empty();
        if (!is_foreign_)
            folder_ = found->deployed_file.parent_path();
        remember(containers, found->deployed_file);
        if (!is_foreign_ && fs::exists(folder_ / boot_record_name))
            boot_record = read_file(folder_ / boot_record_name);
        else
            booted_at = co_await creation_time(machine(), *found, stop);
        const auto identify_node = [&](const topology::Node& node) { return identify_if_there(node, stop); };
        co_await process::for_each(topology().nodes, identify_node);
        co_return true;
    }

    Task<> keep() override {
        close_channels();
        folder_lock_.close();
        turn_.close();
        co_return;
    }

    Task<> destroy() override {
        close_channels();
        if (is_foreign_)
            throw Error(
                "lab {} was not deployed by netdryrun, so it is left alone; use 'containerlab destroy'",
                name_);
        if (folder_.empty())
            co_return;
        const auto lock = co_await process::lock_file(containerlab_program(), Access::exclusive, Stop());
        // Never --cleanup, which can delete another lab's folder, nor --name, which can destroy another lab.
        Strings arguments{"destroy", "--topo", copy().string()};
        if (!fs::exists(folder_ / made_network_marker))
            arguments.emplace_back("--keep-mgmt-net");
        if (fs::exists(copy()))
            co_await machine().run(containerlab_call(arguments, folder_), containerlab_limit, Stop());
        co_await remove_remaining_containers();
        std::error_code error;
        if (folder_.filename().string().starts_with(TemporaryFolder::name_prefix))
            fs::remove_all(folder_, error);
        turn_.close();
        if (error)
            throw Error("the lab is gone, but {} could not be removed: {}", folder_.string(),
                        error.message());
    }

    Task<std::map<std::string, std::string>> incarnations(Stop stop) override {
        Strings inspect{"inspect", "--format", "{{.State.Status}} {{.State.StartedAt}}"};
        for (const auto& container : containers_)
            inspect.push_back(container.id);
        std::string output;
        if (!containers_.empty())
            output = co_await docker(machine(), inspect, stop);
        const auto states = lines(output);
        std::map<std::string, std::string> running;
        std::set<std::string> stopped;
        for (std::size_t i = 0; i < containers_.size(); ++i) {
            running[containers_[i].node] += states.at(i);
            if (!states.at(i).starts_with("running "))
                stopped.insert(containers_[i].node);
        }
        std::erase_if(running, [&](const auto& entry) { return stopped.contains(entry.first); });
        for (const auto& node : topology().nodes)
            if (!clab::has_own_container(node))
                running.emplace(node.name, "");
        co_return running;
    }

    Strings enter(const std::string& node, const Strings& argv, bool with_terminal) const override {
        const auto id = ids_.find(node);
        if (id == ids_.end())
            return not_running(node);
        Strings command{"docker", "exec", with_terminal ? "-it" : "-i", id->second};
        command.insert(command.end(), argv.begin(), argv.end());
        return command;
    }

    // With the container's errors in their place among its output.
    Task<std::string> console_log(const std::string& node, Stop stop) override {
        if (!ids_.contains(node))
            throw Error("node {} has no container", node);
        const process::Program logs{.argv = {"docker", "logs", ids_.at(node)}, .merge_errors = true};
        auto log = co_await machine().run(logs, boot_step_limit, stop);
        if (!log.succeeded())
            throw Error("{}: cannot read its log, which shows whether its configuration was taken: {}", node,
                        log.complaint());
        co_return std::move(log.output);
    }

private:
    fs::path copy() const { return folder_ / clab::copy_name; }

    void remember(const std::vector<Container>& containers, const fs::path& deployed_file) {
        containers_.clear();
        ids_.clear();
        for (const auto& container : containers)
            if (container.lab == name_ && container.deployed_file == deployed_file)
                containers_.push_back(container);
        // Of a chassis, containerlab enters the control card in slot A, or else B. Line cards have numbers.
        std::ranges::sort(containers_, {}, [](const Container& each) {
            return std::pair(!each.component.ends_with("-a"), !each.component.ends_with("-b"));
        });
        for (const auto& container : containers_)
            ids_.emplace(container.node, container.id);
    }

    // containerlab would adopt a running lab of the same name, stale files and all.
    void choose_name(const std::vector<Container>& others) {
        name_ = topology().name;
        std::ranges::replace_if(
            name_,
            [](char c) {
                return !is_plain_name(std::string{'a', c}, "-_.");
            },
            '-');
        name_ = replace_all(name_, "__git", "git");
        if (std::ranges::find(others, name_, &Container::lab) != others.end())
            name_ += "-" + lower(folder_.filename().string().substr(TemporaryFolder::name_prefix.size()));
    }

    // Deploys and destroys race on the shared network and on /etc/hosts, so they go one at a time.
    Task<std::string> create_containers(Stop stop) {
        const auto lock = co_await process::lock_file(containerlab_program(), Access::exclusive, stop);
        TemporaryFolder folder;
        folder.release();
        folder_ = folder.path();
        folder_lock_ = co_await process::lock_file(folder_, Access::exclusive, stop);
        const auto others = co_await list_containers(machine(), stop);
        choose_name(others);
        const bool had_network =
            co_await docker_has(machine(), "network", clab::management_network(topology()));
        if (!had_network)
            write_file(folder_ / made_network_marker, "");
        write_file(folder_ / boot_record_name, boot_record);
        clab::write_copy(definition(), name_, folder_);

        const Strings arguments{"deploy", "--topo", copy().string()};
        const auto outcome =
            co_await machine().run(containerlab_call(arguments, folder_), containerlab_limit, stop);
        if (!outcome.succeeded()) {
            if (contains(lower(outcome.errors), "image") || contains(lower(outcome.errors), "pull"))
                co_await require_images();
            throw Error("{}", containerlab_complaint(outcome));
        }
        const auto containers = co_await list_containers(machine(), stop);
        remember(containers, copy());
        if (containers_.empty() && std::ranges::any_of(topology().nodes, clab::has_own_container))
            throw Error("containerlab reported success, but made no container");
        co_return outcome.errors;
    }

    Task<> require_images() {
        std::set<std::string> images;
        for (const auto& node : topology().nodes)
            if (!node.image.empty())
                images.insert(node.image);
        for (const auto& image : images) {
            const bool is_there = co_await docker_has(machine(), "image", image);
            if (!is_there)
                throw Error(
                    "the image {} is not on this machine and was not pulled; pull, load or build it first",
                    image);
        }
    }

    Task<> identify_if_there(const topology::Node& node, Stop stop) {
        if (ids_.contains(node.name))
            co_await identify(node, stop);
    }

    Task<> boot_node(const topology::Node& node, Boot& boot, Stop stop) {
        if (!clab::has_own_container(node))
            co_return;
        co_await identify_if_there(node, stop);
        if (const auto* startup = startup_of(node); startup && ids_.contains(node.name)) {
            const auto running = co_await await_start(node, *startup, stop);
            const auto log = co_await console_log(node.name, stop);
            const BootStep review = [&](platform::Script& script) {
                return startup->review_start(node, log, running, script);
            };
            co_await run_boot_step(node, review, boot, stop);
        }
        co_await finish_boot(node, boot, stop);
    }

    // A router that refuses its files may take its container with it.
    Task<platform::Processes> await_start(const topology::Node& node, const platform::Startup& startup,
                                          Stop stop) {
        std::exception_ptr failure;
        try {
            co_return co_await await_router(*this, node, startup, boot_step_limit, stop);
        } catch (const Error&) {
            failure = std::current_exception();
        }
        const auto log = co_await console_log(node.name, stop);
        if (const auto refusals = startup.fatal_refusals(node, log); !refusals.empty())
            throw Error("{}: {}", node.name, refusals.front().str());
        std::rethrow_exception(failure);
    }

    // A destroy can fail and still exit 0, and an interrupted deploy can finish a container late.
    Task<> remove_remaining_containers() {
        const auto containers = co_await list_containers(machine(), Stop());
        remember(containers, copy());
        Strings remove{"rm", "--force"};
        for (const auto& container : containers_)
            remove.push_back(container.id);
        if (!containers_.empty())
            co_await docker(machine(), remove, Stop());
    }

    std::string name_;
    fs::path folder_;
    bool is_foreign_ = false;
    std::vector<Container> containers_;
    std::map<std::string, std::string> ids_; // By node: the container in which its commands run.
    process::Descriptor turn_, folder_lock_;
};

} // namespace

std::unique_ptr<Lab> make_containerlab(const platform::LabDefinition& definition, Machine& machine) {
    return std::make_unique<Containerlab>(definition, machine);
}

Task<std::vector<KeptLab>> kept_containerlabs(Machine& machine, Stop stop) {
    const auto containers = co_await list_containers(machine, stop);
    std::set<fs::path> seen;
    std::vector<KeptLab> labs;
    for (const auto& container : containers) {
        if (!is_kept(container) || !seen.insert(container.deployed_file).second)
            continue;
        const auto created = co_await creation_time(machine, container, stop);
        labs.push_back({container.lab, "containerlab", container.user_file,
                        std::chrono::system_clock::to_time_t(created)});
    }
    co_return labs;
}

std::string render_template(const fs::path& topology) {
    if (!process::find_program("containerlab"))
        throw Error("it is not on PATH");
    const TemporaryFolder folder;
    const auto rendered = folder.path() / "rendered.yml";
    const auto render = containerlab_call(
        {"deploy", "--dry-run", "--topo", topology.string(), "--export-rendered", rendered.string()},
        folder.path());
    Outcome outcome;
    process::run_blocking(process::into(outcome, process::run(render, command_limit, Stop())));
    // The file is written before anything that needs Docker can fail.
    if (!fs::exists(rendered))
        throw Error("{}", containerlab_complaint(outcome));
    return read_file(rendered);
}

} // namespace netdryrun::runtime

#include "netdryrun/platform/linux/link_extras.hpp"
#include "netdryrun/workflow/scenario/aftermath.hpp"
#include "netdryrun/workflow/scenario/fault.hpp"

namespace netdryrun::workflow {
namespace {

class LinkFailure final : public Fault {
public:
    LinkFailure(engine::LiveLab& lab, const std::vector<topology::Endpoint>& cuts, Strings halted)
        : lab_(lab), cuts_(cuts), halted_(std::move(halted)) {}

    Task<> apply(const net::LabState& before) override {
        for (const auto& node : halted_)
            co_await lab_.set_halted(node, true);
        for (const auto& cut : cuts_) {
            const auto& ports = before.of(cut.node).ports;
            const topology::Endpoint end{cut.node, net::kernel_name(ports, cut.interface)};
            if (!or_empty(ports, end.interface).has_carrier)
                throw Error("{} is not up to begin with", cut.str());
            auto restore = co_await extras_on(end);
            taken_down_.emplace_back(end, std::move(restore));
            const platform::Command down{{"ip", "link", "set", "dev", end.interface, "down"}};
            co_await lab_.execute(end.node, down, Stop());
        }
    }

    Task<Strings> unproven(const net::LabState& before, const net::LabState& now) override {
        auto survivors = neighbors_over_cut(lab_.topology(), cuts_, before, now);
        net::Questions questions;
        for (const auto& cut : cuts_)
            questions.push_back({cut.node, net::PortsQuery()});
        engine::Reading reading;
        co_await lab_.read(questions, reading);
        for (const auto& cut : cuts_) {
            const auto& ports = reading.state.of(cut.node).ports;
            if (const auto port = ports.find(net::kernel_name(ports, cut.interface));
                port == ports.end() || port->second.has_carrier)
                survivors.push_back(cut.str() + " is not seen down");
        }
        co_return survivors;
    }

    Task<> undo() override {
        for (const auto& node : halted_)
            co_await lab_.set_halted(node, false);
        const auto bring_up = [this](const auto& entry) { return restore(entry.first, entry.second); };
        co_await process::for_each(taken_down_, bring_up);
    }

private:
    Task<std::vector<Strings>> extras_on(const topology::Endpoint& end) {
        const auto list = platform::linux_host::list_extras(end.interface);
        const auto listing = co_await lab_.execute(end.node, list, Stop());
        co_return platform::linux_host::commands_to_restore(end.interface, listing);
    }

    Task<> restore(const topology::Endpoint& end, const std::vector<Strings>& extras) {
        // The router may be quicker with some of them, so the result counts and not each status.
        auto script = shell_line({"ip", "link", "set", "dev", end.interface, "up"}) + " || exit\n";
        for (const auto& command : extras)
            script += shell_line(command) + "\n";
        const auto up = platform::Command::shell(script + "true");
        co_await lab_.execute(end.node, up, Stop());
        const auto present = co_await extras_on(end);
        for (const auto& command : extras)
            if (!is_in(command, present))
                throw Error("{}: '{}' did not work", end.node, shell_line(command));
    }

    engine::LiveLab& lab_;
    const std::vector<topology::Endpoint>& cuts_;
    Strings halted_;
    std::vector<std::pair<topology::Endpoint, std::vector<Strings>>> taken_down_;
};

} // namespace

std::unique_ptr<Fault> make_link_failure(engine::LiveLab& lab, const std::vector<topology::Endpoint>& cuts,
                                         Strings halted) {
    return std::make_unique<LinkFailure>(lab, cuts, std::move(halted));
}

} // namespace netdryrun::workflow

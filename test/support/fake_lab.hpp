#pragma once

#include "netdryrun/workflow/run/run.hpp"
#include "support/fake_clock.hpp"
#include "support/files.hpp"
#include "support/toy_network.hpp"

namespace netdryrun::test {

/// Runs a check file on a fake clock against nodes that `respond` speaks for, and records what was asked.
class FakeMachine : public runtime::LabSource {
public:
    struct Call {
        std::string node;
        double time;
        Strings commands;
    };

    workflow::Options options;
    runtime::Boot boot;
    std::function<double(const std::string& node, double time)> latency;
    std::optional<double> interrupt_at;

    std::vector<Call> calls;
    bool destroyed = false, kept = false;

    report::Report run(const check::CheckFile& file) {
        report::Report report;
        clock_.run(perform(file, report));
        return report;
    }

    std::unique_ptr<runtime::Lab> make_lab(const platform::LabDefinition& definition) override {
        return std::make_unique<FakeLab>(definition, *this);
    }
    Task<std::unique_ptr<runtime::Lab>> find_lab(const platform::LabDefinition& /*definition*/,
                                                 Stop /*stop*/) override {
        co_return nullptr;
    }
    process::Limit& room() override { return room_; }

protected:
    virtual platform::Reply respond(const std::string& node, const std::string& command, double time) = 0;

private:
    class FakeLab final : public runtime::Lab {
    public:
        FakeLab(const platform::LabDefinition& definition, FakeMachine& owner)
            : Lab(definition), owner_(owner) {}
        std::string runtime() const override { return "fake"; }
        process::Clock& clock() override { return owner_.clock_; }
        Task<runtime::Boot> deploy(Stop /*stop*/) override {
            co_await process::detach(owner_.interrupt());
            co_return owner_.boot;
        }
        Task<bool> attach(Stop /*stop*/) override { co_return false; }
        Task<> keep() override { return set(owner_.kept); }
        Task<> destroy() override { return set(owner_.destroyed); }
        Task<platform::Replies> run(const std::string& node, const platform::Commands& commands,
                                    Stop stop) override {
            return owner_.answer(node, commands, stop);
        }
        Task<std::map<std::string, std::string>> incarnations(Stop /*stop*/) override {
            std::map<std::string, std::string> running;
            for (const auto& node : topology().nodes)
                running[node.name] = "1";
            co_return running;
        }
        Strings enter(const std::string& /*node*/, const Strings& argv, bool /*terminal*/) const override {
            return argv;
        }

    private:
        static Task<> set(bool& flag) {
            flag = true;
            co_return;
        }
        FakeMachine& owner_;
    };

    Task<> perform(const check::CheckFile& file, report::Report& report) {
        engine::Progress progress;
        report = co_await workflow::run(file, options, *this, progress, stop_.get_token());
    }

    Task<> interrupt() {
        if (!interrupt_at)
            co_return;
        co_await clock_.sleep_until(Seconds(*interrupt_at), Stop());
        stop_.request_stop();
    }

    Task<platform::Replies> answer(const std::string& node, const platform::Commands& commands, Stop stop) {
        Call call{node, clock_.now().count(), {}};
        if (const double delay = latency && commands.front().cli ? latency(node, call.time) : 0; delay > 0)
            co_await clock_.sleep_until(clock_.now() + Seconds(delay), stop);
        platform::Replies replies;
        for (const auto& command : commands) {
            auto reply = respond(node, command.str(), clock_.now().count());
            reply.command = command.str();
            reply.node = node;
            reply.taken = clock_.now();
            call.commands.push_back(reply.command);
            replies.push_back(std::make_shared<platform::Reply>(std::move(reply)));
        }
        calls.push_back(std::move(call));
        co_return replies;
    }

    FakeClock clock_;
    std::stop_source stop_;
    process::Limit room_{1};
};

/// The two toy routers on such a machine.
class Simulation : public FakeMachine {
public:
    Network network;
    LabFolder folder{R"(name: fake
topology:
  defaults: {kind: linux, image: frr}
  nodes: {r1: , r2: }
  links: [{endpoints: [r1:eth1, r2:eth1]}]
)"};

    report::Report run(const Strings& checks, const std::string& more = "") {
        static const ToyPlatform toy;
        ToyReader::network = &network;
        auto file = folder.with_checks(checks, more);
        file.lab.platforms = {{"r1", &toy}, {"r2", &toy}};
        return FakeMachine::run(file);
    }

private:
    platform::Reply respond(const std::string& node, const std::string& command, double time) override {
        return network.answer(node, command, time);
    }
};

inline const std::string session_check = "type: bgp_session, node: r1, neighbor: 10.0.0.2";
inline const std::string route_check = "type: route, node: r1, prefix: 10.1.0.0/24";
inline const std::string guard_check = "type: route, node: r1, prefix: 0.0.0.0/0, present: false";
inline const std::string count_check = "type: bgp_prefixes, node: r1, neighbor: 10.0.0.2, min: 1, max: 5";

/// The times of a check's samples, as "0 3 6".
inline std::string times_of(const report::CheckResult& result) {
    Strings times;
    for (const auto& sample : result.history)
        times.push_back(fmt::format("{:g}", sample.time.count()));
    return join(times, " ");
}

inline std::string status_of(const report::Report& report) {
    return std::string(report::name_of(report.status));
}

} // namespace netdryrun::test

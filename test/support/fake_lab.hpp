#pragma once

#include "netdryrun/workflow/run/run.hpp"
#include "support/device.hpp"
#include "support/files.hpp"

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/io_context.hpp>

namespace netdryrun::test {

/// Jumps to the next sleeper's time whenever nothing else can run.
class FakeClock final : public engine::Clock {
public:
    Seconds now() const override { return now_; }

    Task<> sleep_until(Seconds time, Stop stop) override {
        const auto alarm = std::make_shared<process::Signal>();
        alarms_.emplace(time, alarm);
        co_await alarm->wait(stop);
    }

    void run(Task<> task) {
        boost::asio::io_context context;
        bool is_done = false;
        boost::asio::co_spawn(context, std::move(task), [&](const std::exception_ptr& error) {
            is_done = true;
            if (error)
                std::rethrow_exception(error);
        });
        for (;;) {
            context.poll();
            if (is_done)
                return;
            if (alarms_.empty())
                throw std::logic_error("every task waits, and none for the clock");
            now_ = std::max(now_, alarms_.begin()->first);
            while (!alarms_.empty() && alarms_.begin()->first <= now_)
                alarms_.extract(alarms_.begin()).mapped()->notify_all();
        }
    }

private:
    Seconds now_{0};
    std::multimap<Seconds, std::shared_ptr<process::Signal>> alarms_;
};

/// Two FRR routers, r1 (10.0.0.1) and r2 (10.0.0.2), whose state is a function of time in seconds.
struct Network {
    template <class Value>
    using Over = std::function<Value(double)>;

    Over<bool> session_up = [](double) { return true; };
    Over<bool> end_of_rib = [](double) { return true; };
    Over<int> accepted = [](double) { return 2; };
    Over<bool> has_route = [](double) { return true; }; ///< 10.1.0.0/24
    Over<bool> leaks = [](double) { return false; };    ///< Any other prefix.
    Over<bool> answers = [](double) { return true; };
    Over<int> bgpd_pid = [](double) { return 20; };
    int advertisement_interval = 0;
    bool r2_is_shut_down = false;

    std::string neighbors(const std::string& node, double time) const {
        return fmt::format(
            R"({{"{}": {{"bgpState": "{}", "adminShutDown": {}, "minBtwnAdvertisementRunsTimerMsecs": {},
                "neighborCapabilities": {{"gracefulRestart": "advertisedAndReceived",
                    "multiprotocolExtensions": {{"ipv4Unicast": {{"advertisedAndReceived": true}}}}}},
                "gracefulRestartInfo": {{"endOfRibRecv": {{"ipv4Unicast": {}}}}},
                "addressFamilyInfo": {{"ipv4Unicast": {{"acceptedPrefixCounter": {}}}}}}}}})",
            node == "r1" ? "10.0.0.2" : "10.0.0.1", session_up(time) ? "Established" : "Active",
            r2_is_shut_down && node == "r2", advertisement_interval * 1000, end_of_rib(time), accepted(time));
    }

    platform::Reply answer(const std::string& node, const std::string& command, double time) const {
        constexpr auto stat_fields = "S 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 77";
        if (contains(command, "/stat"))
            return prints(fmt::format("2 (zebra) {0}\n3 (staticd) {0}\n{1} (bgpd) {0}\nend\n", stat_fields,
                                      bgpd_pid(time)));
        if (contains(command, "ip -o addr"))
            return prints(fmt::format("2: eth1 inet 10.0.0.{}/24 scope global\n", node.back()));
        if (!answers(time))
            return prints("bgpd is not running\n");
        if (contains(command, "show version"))
            return prints("FRRouting 9.9 (fake)\n");
        if (contains(command, "vrf all neighbors"))
            return prints(R"({"default": )" + neighbors(node, time) + "}");
        if (contains(command, "bgp neighbors"))
            return prints(neighbors(node, time));
        if (command.starts_with("ping"))
            return prints(
                fmt::format("3 packets transmitted, {} received, 0% packet loss\n", leaks(time) ? 3 : 0));
        const auto prefix = words(command).end()[-2];
        if (contains(command, "ip route") && (prefix == "10.1.0.0/24" ? has_route(time) : leaks(time)))
            return prints(fmt::format(
                R"({{"{}": [{{"protocol": "bgp", "selected": true, "installed": true}}]}})", prefix));
        return prints("{}");
    }
};

/// Runs a check file against a `Network` on a fake clock, and records what was asked.
class Simulation : public runtime::LabSource {
public:
    struct Call {
        std::string node;
        double time;
        Strings commands;
    };

    Network network;
    engine::Options options;
    runtime::Boot boot;
    std::function<double(const std::string& node, double time)> latency;
    /// May change any reply. Its first argument counts commands.
    std::function<void(std::size_t, platform::Reply&)> tamper;
    std::optional<double> interrupt_at;
    LabFolder folder{R"(name: fake
topology:
  defaults: {kind: linux, image: frr}
  nodes: {r1: , r2: }
  links: [{endpoints: [r1:eth1, r2:eth1]}]
)"};

    std::vector<Call> calls;
    std::size_t commands_run = 0;
    bool destroyed = false, kept = false;

    report::Report run(const Strings& checks, const std::string& more = "") {
        const auto file = folder.with_checks(checks, more);
        report::Report report;
        clock_.run(process::both(perform(file, report), interrupt()));
        return report;
    }

    std::unique_ptr<runtime::Lab> make_lab(const check::CheckFile& /*file*/) override {
        return std::make_unique<FakeLab>(*this);
    }
    Task<std::unique_ptr<runtime::Lab>> find_lab(const check::CheckFile& /*file*/, Stop /*stop*/) override {
        co_return nullptr;
    }
    process::Limit& room() override { return room_; }

private:
    class FakeLab final : public runtime::Lab {
    public:
        explicit FakeLab(Simulation& owner) : owner_(owner) {}

        std::string runtime() const override { return "fake"; }
        Task<runtime::Boot> deploy(Stop /*stop*/) override { co_return owner_.boot; }
        Task<bool> attach(Stop /*stop*/) override { co_return false; }
        Task<> keep() override { return set(owner_.kept); }
        Task<> destroy() override { return set(owner_.destroyed); }
        Task<runtime::Replies> run(const std::string& node, const runtime::Commands& commands,
                                   Stop stop) override {
            return owner_.answer(node, commands, stop);
        }
        Task<std::map<std::string, std::string>> incarnations(Stop /*stop*/) override { co_return nodes_; }
        Strings enter(const std::string& /*node*/, const Strings& argv, bool /*terminal*/) const override {
            return argv;
        }

    private:
        static Task<> set(bool& flag) {
            flag = true;
            co_return;
        }

        Simulation& owner_;
        std::map<std::string, std::string> nodes_{{"r1", "1"}, {"r2", "1"}};
    };

    Task<> perform(const check::CheckFile& file, report::Report& report) {
        engine::Progress progress;
        const engine::Context context{clock_, *this};
        report = co_await engine::run(file, options, context, progress, stop_.get_token());
    }

    Task<> interrupt() {
        if (!interrupt_at)
            co_return;
        co_await clock_.sleep_until(Seconds(*interrupt_at), Stop());
        stop_.request_stop();
    }

    Task<runtime::Replies> answer(const std::string& node, const runtime::Commands& commands, Stop stop) {
        Call call{node, clock_.now().count(), {}};
        if (const double delay = latency && commands.front().is_vtysh ? latency(node, call.time) : 0;
            delay > 0)
            co_await clock_.sleep_until(clock_.now() + Seconds(delay), stop);
        runtime::Replies replies;
        for (const auto& command : commands) {
            auto reply = network.answer(node, command.str(), clock_.now().count());
            reply.command = command.str();
            reply.taken = clock_.now();
            if (tamper)
                tamper(commands_run, reply);
            ++commands_run;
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

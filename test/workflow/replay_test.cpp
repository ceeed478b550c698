// Whole runs against what real FRR said, with one command after another spoiled.
#include "support/expect.hpp"
#include "support/fake_lab.hpp"
#include "support/recorded.hpp"

#include <random>

using namespace netdryrun;
using namespace netdryrun::test;

namespace {

enum class Spoiling { fails, times_out, is_truncated };

/// One router that is at rest as it was recorded.
class Replay final : public FakeMachine {
public:
    explicit Replay(const Recording& outputs) : outputs_(outputs) {
        options.timers = {.settle = Seconds(3), .hold = Seconds(3)};
    }

    /// Every time that it runs: a single spoiled sample would leave the others to fail the check.
    void spoil(std::string command, Spoiling how, std::mt19937& random) {
        victim_ = std::move(command);
        how_ = how;
        share_kept_ = std::uniform_real_distribution(0.0, 1.0)(random);
    }

    std::string unrecorded;

    std::set<std::string> commands() const {
        std::set<std::string> all;
        for (const auto& call : calls)
            all.insert(call.commands.begin(), call.commands.end());
        return all;
    }

private:
    platform::Reply respond(const std::string& /*node*/, const std::string& command,
                            double /*time*/) override {
        auto reply = prints(output_of(command));
        if (command != victim_)
            return reply;
        if (how_ == Spoiling::fails)
            return prints("", 1, "it failed");
        if (how_ == Spoiling::times_out) { // What it printed may even look right.
            reply.failure = "gave no whole answer";
            reply.timed_out = true;
        } else {
            reply.output.resize(
                static_cast<std::size_t>(share_kept_ * static_cast<double>(trim(reply.output).size())));
        }
        return reply;
    }

    std::string output_of(const std::string& command) {
        if (contains(command, "/stat")) {
            std::string stats;
            for (const auto& daemon : recorded_daemons)
                stats +=
                    fmt::format("{} ({}) S 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 77\n", stats.size(), daemon);
            return stats + "end\n";
        }
        if (command == "cat /etc/frr/daemons")
            return join(recorded_daemons, "=yes\n") + "=yes\n";
        if (contains(command, "ls /usr/lib/frr"))
            return join(recorded_daemons, "\n") + "\n";
        if (command.starts_with("ping"))
            return fmt::format("3 packets transmitted, {} received, 0% packet loss\n",
                               contains(command, "10.0.1.2") ? 3 : 0);
        if (outputs_.contains(command))
            return outputs_.at(command);
        if (contains(command,
                     "show ip route 10.0.")) // Every neighbor is on a connected subnet, like this one.
            return outputs_.at(shown("ip route 10.0.5.2 json"));
        unrecorded = command; // An explanation may ask for more than was recorded.
        return "% Unknown command\n";
    }

    const Recording& outputs_;
    std::string victim_;
    Spoiling how_ = Spoiling::fails;
    double share_kept_ = 1;
};

struct Twins {
    std::string failing, passing;
};

const std::vector<Twins> twins{
    {"type: route, prefix: 203.0.113.0/24, present: false", "type: route, prefix: 0.0.0.0/0, present: false"},
    {"type: route, prefix: 0.0.0.0/0", "type: route, prefix: 203.0.113.0/24"},
    {"type: bgp_route, prefix: 203.0.113.0/24, present: false",
     "type: bgp_route, prefix: 0.0.0.0/0, present: false"},
    {"type: bgp_session, neighbor: 10.0.1.2, state: down", "type: bgp_session, neighbor: 10.0.1.2"},
    {"type: bgp_prefixes, neighbor: 10.0.1.2, max: 0", "type: bgp_prefixes, neighbor: 10.0.1.2, max: 99"},
    {"type: ping, target: 10.0.1.2, expect: failure", "type: ping, target: 10.0.1.9, expect: failure"},
};

} // namespace

BOOST_AUTO_TEST_SUITE(replays)

BOOST_AUTO_TEST_CASE(no_spoiled_command_makes_a_failing_lab_pass) {
    std::mt19937 random(20240229); // NOLINT(cert-msc32-c,cert-msc51-cpp): seeded, to be repeatable.
    const LabFolder folder("name: replay\ntopology: {nodes: {r1: {kind: linux, image: frr}}}\n");
    const auto file_with = [&](const std::string& check) {
        return folder.with_checks({"node: r1, type: ping, target: 10.0.1.2", "node: r1, " + check},
                                  "timeout: 3");
    };
    for (const auto& version : recorded_versions) {
        const auto outputs = recording(version);
        for (const auto& [failing, passing] : twins) {

            Replay healthy(outputs), unspoiled(outputs);
            const auto twin = healthy.run(file_with(passing));
            BOOST_TEST_REQUIRE(healthy.unrecorded == "");
            BOOST_TEST_REQUIRE(status_of(twin) == "passed",
                               version << ": " << passing << ": " << twin.error << twin.checks[1].detail);
            const auto file = file_with(failing);
            BOOST_TEST_REQUIRE(status_of(unspoiled.run(file)) == "failed", version << ": " << failing);

            for (const auto& command : unspoiled.commands()) {
                for (const auto how : {Spoiling::fails, Spoiling::times_out, Spoiling::is_truncated}) {
                    Replay replay(outputs);
                    replay.spoil(command, how, random);
                    BOOST_TEST(status_of(replay.run(file)) != "passed",
                               version << ": " << failing << " passed with " << command << " spoiled");
                }
            }
        }
    }
}

BOOST_AUTO_TEST_SUITE_END()

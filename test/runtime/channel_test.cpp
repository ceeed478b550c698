#include "netdryrun/platform/frr/vtysh.hpp"
#include "netdryrun/platform/json_listing.hpp"
#include "netdryrun/process/loop.hpp"
#include "netdryrun/runtime/channel.hpp"
#include "support/expect.hpp"

using namespace netdryrun;

BOOST_AUTO_TEST_SUITE(channels)

namespace {

Task<> run_in_channel(Seconds limit, runtime::Commands commands, runtime::Replies& replies) {
    const TemporaryFolder scratch;
    process::Limit starts(1);
    runtime::Channel channel("r1", {{"env", "NETDRYRUN_SCRATCH=" + scratch.path().string(), "sh"}}, starts,
                             limit);
    replies = co_await channel.run(commands, Stop());
}

runtime::Replies run_together(const Strings& scripts, bool is_users, Seconds limit = Seconds(60)) {
    runtime::Commands commands;
    for (const auto& script : scripts)
        commands.emplace_back(platform::Command::shell(script)).is_users = is_users;
    runtime::Replies replies;
    process::run_blocking(run_in_channel(limit, commands, replies));
    return replies;
}

Task<> ask_vtysh(Strings stand_in, process::Limit& starts, process::ChildStop& stop,
                 runtime::Replies& replies) {
    runtime::Channel channel("r1", {std::move(stand_in)}, starts);
    const runtime::Commands commands{platform::frr::vtysh("show version")};
    replies = co_await channel.run(commands, stop.token());
    stop.request();
}

// Runs `script` as a command line's answer to a command with an intake. Gives the number of entries read, or
// what went wrong.
Task<> stream(std::string script, Seconds limit, std::string& result) {
    std::size_t entries = 0;
    runtime::Commands commands{platform::frr::vtysh("show ip route json")};
    const auto intake = commands[0].intake =
        std::make_shared<platform::JsonListing>(platform::JsonListing::Terms{
            .on_entry = [&](const auto&, auto, auto) { ++entries; }, .most_entries = 100'000});
    const auto echo = R"(read -r line; echo "r1# $line"; )";
    process::Program program{{"sh", "-c", std::string(echo) + echo + script + "; " + echo + "cat"}};
    program.most_output = 1U << 20U;
    process::Limit starts(1);
    runtime::Channel channel("r1", std::move(program), starts, limit);
    const auto replies = co_await channel.run(commands, Stop());
    const auto failure = intake->close(*replies.at(0)).failure;
    result = !intake->complaint().empty() ? intake->complaint()
             : !failure.empty()           ? failure
                                          : std::to_string(entries);
}

std::string streamed(const std::string& script, Seconds limit = Seconds(60)) {
    std::string result;
    process::run_blocking(stream(script, limit, result));
    return result;
}

} // namespace

BOOST_AUTO_TEST_CASE(each_command_gets_its_own_output_in_order) {
    for (const bool is_users : {false, true}) {
        const auto replies = run_together({"sleep 0.2; printf slow", "echo quick; echo why >&2; exit 3",
                                           "cat", "seq 30000", "echo \"it's\"", "kill -KILL $$"},
                                          is_users);
        BOOST_TEST(replies[0]->output + replies[0]->errors == "slow");
        BOOST_TEST(replies[1]->output == "quick\n");
        BOOST_TEST(replies[1]->errors == "why\n");
        BOOST_TEST(replies[1]->status == 3);
        BOOST_TEST((replies[2]->succeeded() && replies[2]->output.empty()));
        BOOST_TEST(lines(replies[3]->output).size() == 30000U);
        BOOST_TEST(replies[4]->output == "it's\n");
        BOOST_TEST((replies[5]->status == 137 && replies[5]->output.empty()));
    }
}

BOOST_AUTO_TEST_CASE(a_hang_or_a_flood_is_a_failure) {
    for (const bool is_users : {false, true}) {
        const auto hung =
            run_together({"true", "true", "true", "true", "sleep 600", "echo later"}, is_users, Seconds(3));
        BOOST_TEST(hung[3]->succeeded());
        EXPECT_CONTAINS(hung[4]->failure, "no whole answer");
        BOOST_TEST(hung[4]->timed_out);
        BOOST_TEST(!hung[5]->succeeded());
        EXPECT_CONTAINS(run_together({"yes"}, is_users)[0]->failure, "printed more than");
    }
    BOOST_TEST(!run_together({"yes >&2"}, true)[0]->succeeded());
}

BOOST_AUTO_TEST_CASE(output_that_keeps_coming_has_no_limit_of_time_or_size) {
    const std::string entries = R"(seq -f '"%0100g": [],' 2000)";
    BOOST_TEST(streamed("echo {; for i in $(seq 8); do " + entries + R"(; sleep 0.3; done; echo '"z": []}')",
                        Seconds(2)) == "16001");
    EXPECT_CONTAINS(streamed("echo {; while sleep 0.1; do echo; done", Seconds(1)), "no whole answer");
    EXPECT_CONTAINS(streamed("echo {; " + entries), "cut short");
    EXPECT_CONTAINS(streamed("echo {; " + entries + "; exit"), "ended with status 0");
    EXPECT_CONTAINS(streamed("echo {; yes"), "broken JSON");
}

BOOST_AUTO_TEST_CASE(a_vtysh_that_hangs_at_its_start_gives_way_to_the_next) {
    process::Limit starts(1);
    process::ChildStop at_first_end{Stop()};
    runtime::Replies hung, healthy;
    process::run_blocking(process::both(ask_vtysh({"sleep", "600"}, starts, at_first_end, hung),
                                        ask_vtysh({"cat"}, starts, at_first_end, healthy)));
    BOOST_TEST(healthy.at(0)->failure == "");
    BOOST_TEST(hung.at(0)->failure == "was interrupted");
    BOOST_TEST(!hung.at(0)->timed_out);
}

BOOST_AUTO_TEST_SUITE_END()

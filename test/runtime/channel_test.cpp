#include "netdryrun/platform/frr/vtysh.hpp"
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

runtime::Replies run_together(const Strings& scripts, Seconds limit = Seconds(60)) {
    runtime::Commands commands;
    for (const auto& script : scripts)
        commands.push_back(platform::Command::shell(script));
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

} // namespace

BOOST_AUTO_TEST_CASE(each_command_gets_its_own_output_in_order) {
    const auto replies = run_together(
        {"sleep 0.2; printf slow", "echo quick; echo why >&2; exit 3", "cat", "seq 30000", "echo \"it's\""});
    BOOST_TEST(replies[0]->output == "slow");
    BOOST_TEST(replies[1]->output + replies[1]->errors == "quick\nwhy\n");
    BOOST_TEST(replies[1]->status == 3);
    BOOST_TEST((replies[2]->succeeded() && replies[2]->output.empty()));
    BOOST_TEST(lines(replies[3]->output).size() == 30000U);
    BOOST_TEST(replies[4]->output == "it's\n");
}

BOOST_AUTO_TEST_CASE(a_hang_or_a_flood_is_a_failure) {
    const auto hung = run_together({"true", "true", "true", "true", "sleep 600", "echo later"}, Seconds(3));
    BOOST_TEST(hung[3]->succeeded());
    EXPECT_CONTAINS(hung[4]->failure, "no whole answer");
    BOOST_TEST(hung[4]->timed_out);
    BOOST_TEST(!hung[5]->succeeded());
    EXPECT_CONTAINS(run_together({"yes"})[0]->failure, "printed more than");
    BOOST_TEST(!run_together({"yes >&2"})[0]->succeeded());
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

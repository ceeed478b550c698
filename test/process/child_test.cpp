#include "netdryrun/process/child.hpp"
#include "netdryrun/process/loop.hpp"
#include "netdryrun/process/sync.hpp"
#include "support/expect.hpp"

#include <csignal>

using namespace netdryrun;

BOOST_AUTO_TEST_SUITE(children)

namespace {

Outcome run_program(const process::Program& program, Seconds limit, const std::string& input) {
    Outcome outcome;
    process::run_blocking(process::into(outcome, process::run(program, limit, Stop(), input)));
    return outcome;
}

Outcome run_script(const std::string& script, Seconds limit = Seconds(60), const std::string& input = "") {
    return run_program({.argv = {"sh", "-c", script}, .most_output = 1 << 20}, limit, input);
}

// A child that starts just as another's descriptors close may be woken by that one's last event.
Task<> start_as_others_end(std::vector<process::Child>& sleepers) {
    const process::Program brief{{"true"}}, lasting{{"sleep", "600"}};
    for (int round = 0; round < 30; ++round) {
        co_await process::run(brief, Seconds(60), Stop());
        auto sleeper = co_await process::Child::start(lasting);
        sleepers.push_back(std::move(sleeper));
    }
}

Task<> churn(std::size_t& still_running) {
    std::vector<process::Child> sleepers;
    co_await process::both(start_as_others_end(sleepers), start_as_others_end(sleepers));
    still_running = static_cast<std::size_t>(
        std::ranges::count_if(sleepers, [](auto& child) { return !child.status(); }));
}

Task<> occupy(process::Limit& limit, int& inside, int& most_inside) {
    const auto place = co_await limit.enter();
    most_inside = std::max(most_inside, ++inside);
    co_await process::yield();
    --inside;
}

} // namespace

BOOST_AUTO_TEST_CASE(output_errors_and_status_come_back) {
    const std::string input(300'000, 'x');
    const auto outcome = run_script("cat; echo oops >&2; exit 9", Seconds(60), input);
    BOOST_TEST((outcome.output == input));
    BOOST_TEST(outcome.errors == "oops\n");
    BOOST_TEST(outcome.status == 9);
    BOOST_TEST(run_script("kill -9 $$").status == 128 + 9);
}

BOOST_AUTO_TEST_CASE(the_deadline_kills_the_whole_group) {
    const auto outcome = run_script("sleep 600 >&- 2>&- & echo $!; exec >&- 2>&-; wait", Seconds(1));
    EXPECT_CONTAINS(outcome.failure, "did not end");
    BOOST_TEST(kill(to_number<int>(trim(outcome.output)).value(), 0) == -1);
}

BOOST_AUTO_TEST_CASE(a_flood_is_cut_off) {
    EXPECT_CONTAINS(run_script("yes").failure, "printed more than");
}

BOOST_AUTO_TEST_CASE(a_missing_program_is_a_failure) {
    const auto outcome = run_program({{"/no/such/program"}}, Seconds(1), "");
    EXPECT_CONTAINS(outcome.failure, "cannot start /no/such/program");
}

BOOST_AUTO_TEST_CASE(one_childs_exit_is_not_taken_for_anothers) {
    std::size_t still_running = 0;
    process::run_blocking(churn(still_running));
    BOOST_TEST(still_running == 60U);
}

BOOST_AUTO_TEST_CASE(a_limit_bounds_how_many_run) {
    process::Limit limit(3);
    int inside = 0, most_inside = 0;
    const std::vector<int> many(50);
    const auto enter = [&](int) { return occupy(limit, inside, most_inside); };
    process::run_blocking(process::for_each(many, enter));
    BOOST_TEST(most_inside == 3);
}

BOOST_AUTO_TEST_SUITE_END()

#include "netdryrun/runtime/netns/clock/connections.hpp"
#include "netdryrun/runtime/netns/clock/pace.hpp"
#include "netdryrun/runtime/netns/clock/threads.hpp"
#include "support/expect.hpp"

#include <sys/syscall.h>

BOOST_AUTO_TEST_SUITE(lab_clock)

using namespace netdryrun::runtime::netns::clock;

namespace {

constexpr Nanoseconds tick = 10 * millisecond;

// How far the lab's time moves in this much real time.
Nanoseconds moved(Pace& pace, Activity activity, Nanoseconds real_time, Nanoseconds room = 100 * second) {
    Nanoseconds sum = 0;
    for (; real_time > 0; real_time -= tick)
        sum += pace.step(activity, tick, room);
    return sum;
}

// The sender has sent 100 bytes that are not acknowledged, and would try again in 200 ms.
std::vector<Connection> connection_that_delivered(std::uint64_t bytes) {
    const Connection::End near{{1}, 179}, far{{2}, 40000};
    return {{.local = near,
             .remote = far,
             .has_unacknowledged = true,
             .bytes_sent = 100,
             .next_retry = 200 * millisecond},
            {.local = far, .remote = near, .bytes_received = bytes}};
}

} // namespace

BOOST_AUTO_TEST_CASE(close_timers_share_a_jump_but_none_is_late_by_much) {
    const auto stop = [](std::vector<Timer> timers) { return next_stop(timers); };
    BOOST_TEST(stop({}) == end_of_time);
    BOOST_TEST(stop({{second, second}}) == second);
    BOOST_TEST(stop({{second, second}, {second + 5 * tick, second}, {second + 6 * tick, second}}) ==
               second + 5 * tick);
    BOOST_TEST(stop({{second, tick}, {second + tick, second}}) == second);
    BOOST_TEST(stop({{second, second}, {second + 1}, {second + 2, second}}) == second + 1);
}

BOOST_AUTO_TEST_CASE(time_stands_while_the_lab_works_and_jumps_when_it_is_idle) {
    Pace pace;
    for (int round = 0; round < 3; ++round) {
        BOOST_TEST(moved(pace, Activity::working, 4 * second) == 0);
        BOOST_TEST(pace.step(Activity::idle, tick, 60 * second) == 60 * second);
    }
    BOOST_TEST(!pace.is_overloaded());
}

BOOST_AUTO_TEST_CASE(a_lab_that_is_never_idle_falls_only_so_far_behind) {
    Pace pace;
    BOOST_TEST(moved(pace, Activity::working, 60 * second) == 60 * second - Pace::most_lag);
    BOOST_TEST(pace.is_overloaded());
    pace.excuse_lag();
    BOOST_TEST(moved(pace, Activity::working, second) == second);
    pace.step(Activity::idle, tick, 60 * second);
    BOOST_TEST(!pace.is_overloaded());
}

BOOST_AUTO_TEST_CASE(a_long_boot_and_a_stalled_machine_move_no_time) {
    Pace pace;
    for (int step = 0; step < 10; ++step) {
        pace.excuse_lag();
        BOOST_TEST(moved(pace, Activity::working, 4 * second) == 0);
        BOOST_TEST(pace.step(Activity::working, 60 * second, second) == 0);
    }
}

BOOST_AUTO_TEST_CASE(the_lab_does_not_outrun_the_kernel) {
    Pace pace;
    BOOST_TEST(moved(pace, Activity::on_real_time, 20 * second) == 20 * second);
    BOOST_TEST(pace.step(Activity::on_real_time, tick, millisecond) == millisecond);
}

BOOST_AUTO_TEST_CASE(lost_data_gets_one_more_try_after_each_change) {
    Retransmissions retransmissions;
    const auto lost = connection_that_delivered(40);
    BOOST_TEST(retransmissions.are_awaited(lost, second));
    BOOST_TEST(retransmissions.are_awaited(lost, second + 200 * millisecond));
    BOOST_TEST(!retransmissions.are_awaited(lost, 2 * second));
    retransmissions.note_change();
    BOOST_TEST(retransmissions.are_awaited(lost, 3 * second));
    BOOST_TEST(retransmissions.are_awaited(connection_that_delivered(70), 4 * second));
}

BOOST_AUTO_TEST_CASE(a_delayed_ack_and_a_peer_that_does_not_read_are_not_awaited) {
    BOOST_TEST(!Retransmissions().are_awaited(connection_that_delivered(100), second));
    auto stuck = connection_that_delivered(100);
    stuck.front().has_unsent = true;
    BOOST_TEST(Retransmissions().are_awaited(stuck, second));
    stuck.back().has_unread = true;
    BOOST_TEST(!Retransmissions().are_awaited(stuck, second));
}

BOOST_AUTO_TEST_CASE(a_wait_with_a_limit_is_told_from_one_without) {
    const auto is_timed = [](int number, const std::string& arguments) {
        return is_timed_wait(std::to_string(number) + " " + arguments + " 0x0 0x0 0x7ffd0 0x7f2a0\n");
    };
    BOOST_TEST(is_timed(SYS_futex, "0x5a0 0x80 0x0 0x7ffd1"));
    BOOST_TEST(!is_timed(SYS_futex, "0x5a0 0x189 0x0 0x0"));
    BOOST_TEST(is_timed(SYS_epoll_pwait, "0x3 0x7ffd1 0x80 0x3e8"));
    BOOST_TEST(!is_timed(SYS_epoll_pwait, "0x3 0x7ffd1 0x80 0xffffffffffffffff"));
    BOOST_TEST(!is_timed(SYS_read, "0x0 0x7ffd1 0x80 0x1"));
    BOOST_TEST(!is_timed_wait("running\n"));
    BOOST_TEST(!is_timed_wait("-1 0x7ffd0 0x7f2a0\n"));
}

BOOST_AUTO_TEST_SUITE_END()

#include "netdryrun/engine/progress.hpp"

#include <boost/test/unit_test.hpp>

using namespace netdryrun;

BOOST_AUTO_TEST_SUITE(progress)

BOOST_AUTO_TEST_CASE(many_false_checks_leave_room_for_unrest_and_the_rest_are_counted) {
    engine::Progress progress{.phase = "waiting", .done = 1, .total = 21, .unrest = {"OSPF is forming"}};
    for (std::size_t i = 0; i < 20; ++i)
        progress.false_checks[i] = "check " + std::to_string(i);
    BOOST_TEST(join(progress.awaited(4), "|") == "check 0|check 1|not at rest: OSPF is forming|and 18 more");
    BOOST_TEST(progress.str() == "waiting, 1/21 done; check 0");
    for (std::size_t most = 0; most < 25; ++most)
        BOOST_TEST(progress.awaited(most).size() == std::min<std::size_t>(most, 21));
    progress.enter("holding");
    BOOST_TEST(progress.awaited(4).empty());
}

BOOST_AUTO_TEST_CASE(each_of_several_labs_has_a_line) {
    const engine::Progress before{.phase = "booting"}, after{.phase = "waiting", .unrest = {"r1 is busy"}};
    const engine::Progress both{.labs = {{"before", &before}, {"after", &after}}};
    BOOST_TEST(join(both.awaited(4), "|") == "after: waiting; not at rest: r1 is busy|before: booting");
}

BOOST_AUTO_TEST_SUITE_END()

#include "netdryrun/workflow/record/route_selection.hpp"
#include "support/expect.hpp"

using namespace netdryrun;

BOOST_AUTO_TEST_SUITE(recorded_routes)

BOOST_AUTO_TEST_CASE(small_kinds_stay_whole_and_large_ones_share_what_room_is_left) {
    diff::Routers routers;
    auto prefix = net::Prefix::parse("10.0.0.0/24").value();
    for (int i = 0; i < 1000; ++i, prefix = prefix.next().value()) {
        routers["r1"].vrfs["default"].assign(prefix, {.routes = {{i < 10 ? "ospf" : "bgp"}}});
        routers["r2"].vrfs["default"].assign(prefix, {.routes = {{"bgp"}, {"static"}}});
    }
    const auto kept_in = [&](workflow::RouteSelection::Room room) {
        workflow::RouteSelection selection(routers, room);
        std::map<std::string, int> kept;
        for (const auto& [node, router] : routers)
            for (const auto& [each, state] : router.vrfs.at("default"))
                for (const auto& route : state.routes)
                    kept[node + route.protocol] += selection.includes_next(node, "default", each, route);
        return fmt::format("{} {} {} {}; {}", kept["r1ospf"], kept["r1bgp"], kept["r2bgp"], kept["r2static"],
                           join(selection.left_out()));
    };
    BOOST_TEST(kept_in({2000, 1'000'000}) == "10 990 1000 0; ");
    EXPECT_CONTAINS(kept_in({1999, 1'000'000}),
                    "10 990 999 0; 1 of the 1000 IPv4 routes that r2 learns by bgp");
    EXPECT_CONTAINS(kept_in({610, 1'000'000}), "10 300 300 0; 690 of the 990");
    EXPECT_CONTAINS(kept_in({2000, 11'000}), "10 50 50 0;");
}

BOOST_AUTO_TEST_SUITE_END()

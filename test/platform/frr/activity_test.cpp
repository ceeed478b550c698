// What tells whether a router is at rest, on output recorded from real FRR.
#include "netdryrun/platform/frr/frr.hpp"
#include "support/expect.hpp"
#include "support/recorded.hpp"

using namespace netdryrun;
using test::shown;

BOOST_AUTO_TEST_SUITE(frr_activity)

namespace {

net::NodeState activity_in(const test::Recording& outputs, const Strings& daemons = test::recorded_daemons) {
    return test::read_state(platform::frr::platform(), net::ActivityQuery{}, test::replaying(outputs),
                            daemons);
}

std::string awaited_in(const test::Recording& outputs) {
    Strings items;
    for (const auto& item : activity_in(outputs).underway)
        items.push_back(fmt::format("{} ({:.0f})", item.what, item.timer.count()));
    return join(items, "; ");
}

const std::string lonely_bfd_peer = "bfd to 10.0.5.2 is not up (4)";

test::Recording with_timer(const std::string& function, const std::string& left) {
    auto outputs = test::recording("10.3");
    outputs[shown("event timers")] += fmt::format("  {:50}{}\n", function, left);
    return outputs;
}

const net::Session& session_to(const net::NodeState& router, const std::string& neighbor) {
    const auto found = std::ranges::find(router.sessions, neighbor, &net::Session::neighbor);
    BOOST_REQUIRE(found != router.sessions.end());
    return *found;
}

} // namespace

BOOST_AUTO_TEST_CASE(a_router_at_rest_has_its_adjacencies_and_nothing_underway) {
    for (const auto& version : test::recorded_versions) {
        const auto outputs = test::recording(version);
        BOOST_TEST(awaited_in(outputs) == lonely_bfd_peer);
        const auto router = activity_in(outputs);
        BOOST_TEST(router.underway.front().may_never_happen);
        Strings adjacencies, interfaces;
        for (const auto& [protocol, interface, neighbor] : router.igp.adjacencies)
            adjacencies.push_back(join({protocol, interface, neighbor}, " "));
        BOOST_TEST(
            join(adjacencies) ==
            "bfd eth-backbone12 10.0.1.2, isis eth-backbone12 a-router-with-a-long-name, "
            "isis lan a-router-with-a-long-name, ospf broken 192.168.2.1, ospf eth-backbone12 192.168.2.1, "
            "ospf lan 192.168.2.1, ospf tored 192.168.2.1, ospf6 eth-backbone12 192.168.2.1, "
            "ospf6 lan 192.168.2.1, ospf6 tored 192.168.2.1");
        for (const auto& [protocol, name, silence] : router.igp.interfaces)
            if (version != "8.4" || protocol != "ospf6" || name != "labeled") // It does not say "passive".
                interfaces.push_back(fmt::format("{} {} {:g}", protocol, name, silence.count()));
        BOOST_TEST(
            join(interfaces) ==
            "ospf broken 21, ospf eth-backbone12 21, ospf lan 21, ospf tored 21, ospf6 eth-backbone12 21, "
            "ospf6 lan 21, ospf6 tored 21, isis eth-backbone12 7, isis lan 7");
    }
}

BOOST_AUTO_TEST_CASE(a_router_that_is_starting_says_what_it_waits_for) {
    for (const auto& version : test::recorded_versions) {
        const auto outputs = test::recording(version, "forming");
        EXPECT_CONTAINS(awaited_in(outputs), "ospf to 192.168.2.1 awaits an election (40)");
        EXPECT_CONTAINS(awaited_in(outputs), "ospf6 to 192.168.2.1 awaits an election (40)");
        EXPECT_CONTAINS(awaited_in(outputs), "isis has yet to announce a change");
        BOOST_TEST(activity_in(outputs).table_version != activity_in(test::recording(version)).table_version);
    }
    EXPECT_CONTAINS(awaited_in(test::recording("8.4", "forming")), "bgp is in its update-delay");
    EXPECT_CONTAINS(awaited_in(test::recording("8.4", "forming")), "bgp announces its start-up MED");
    EXPECT_CONTAINS(awaited_in(test::recording("10.3", "forming")), "ospf announces its start-up max-metric");
}

BOOST_AUTO_TEST_CASE(a_timer_gives_the_time_that_is_left) {
    EXPECT_CONTAINS(awaited_in(with_timer("(bgp_routeadv_timer)", "01:01:05.100")), "updates (3665)");
    EXPECT_CONTAINS(awaited_in(with_timer("subgroup_coalesce_timer", "-00:00:01.000")), "updates (0)");
    EXPECT_CONTAINS(awaited_in(with_timer("set_overload_on_start_timer", "1d00:00:00.000")), "bit (86400)");
    EXPECT_CONTAINS(awaited_in(with_timer("(bgp_maximum_prefix_restart_timer)", "00:00:50.000")),
                    "limit (60)");
    BOOST_CHECK_THROW(awaited_in(with_timer("bgp_update_delay_timer", "soon")), platform::Unready);
}

BOOST_AUTO_TEST_CASE(a_default_route_is_awaited_only_if_it_is_conditional) {
    auto outputs = with_timer("update_group_refresh_default_originate_route_map", "00:00:04.000");
    BOOST_TEST(awaited_in(outputs) == lonely_bfd_peer);
    auto& sessions = outputs[shown("bgp vrf all neighbors json")];
    sessions = replace_all(sessions, "\"incomingUpdatePrefixFilterList\"", "\"defaultRouteMap\"");
    EXPECT_CONTAINS(awaited_in(outputs), "conditional default route (4)");
}

BOOST_AUTO_TEST_CASE(a_change_to_an_lsp_is_told_from_its_refresh) {
    auto outputs = with_timer("lsp_refresh", "00:01:20.000");
    auto& settings = outputs[shown("running-config isisd | include ^( lsp-.*gen-interval |end$)")];
    settings = "end\n";
    BOOST_TEST(awaited_in(outputs) == lonely_bfd_peer);
    settings = " lsp-timers level-1 gen-interval 90 refresh-interval 900 max-lifetime 1200\nend\n";
    EXPECT_CONTAINS(awaited_in(outputs), "isis has yet to announce a change (80)");
}

BOOST_AUTO_TEST_CASE(only_daemons_that_run_are_asked) {
    auto outputs = test::recording("8.4");
    std::erase_if(outputs, [](auto& entry) {
        return !contains(entry.first, "zebra") && !contains(entry.first, "timers");
    });
    BOOST_TEST(activity_in(outputs, {"zebra"}).has_all_sessions);
}

BOOST_AUTO_TEST_CASE(no_answer_may_be_missing_or_have_a_strange_row) {
    for (const auto& version : test::recorded_versions) {
        const auto whole = test::recording(version, "forming");
        for (const auto& [command, output] : whole) {
            if (contains(output, "% Unknown command"))
                continue;
            Strings damaged{"ospfd is not running\n"};
            if (!contains(command, "dplane")) // Only one of its rows is of use.
                damaged.push_back(output + "something new\n");
            if (contains(command, "json") || contains(command, "isis"))
                damaged.push_back(output.substr(0, output.size() - 9));
            for (const auto& text : damaged) {
                auto outputs = whole;
                outputs[command] = text;
                BOOST_TEST_INFO(version << ": " << command);
                BOOST_CHECK_THROW(activity_in(outputs), platform::Unready);
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(sessions_with_orf_and_without_graceful_restart) {
    for (const auto& version : test::recorded_versions) {
        auto outputs = test::recording(version);
        const auto router = activity_in(outputs);
        BOOST_TEST(session_to(router, "10.0.1.2").families.size() == 1);
        BOOST_TEST(session_to(router, "10.0.1.2").family("ipv4-unicast").accepted == 2);
        BOOST_TEST(session_to(router, "10.0.6.2").vrf == "red");
        BOOST_TEST(session_to(router, "10.0.5.9").shut_down);
        BOOST_TEST(std::ranges::none_of(router.sessions, &net::Session::awaits_end_of_rib));

        auto& text = outputs[shown("bgp vrf all neighbors json")];
        text = replace_all(text, "\"endOfRibRecv\"", "\"notYet\"");
        BOOST_TEST(session_to(activity_in(outputs), "10.0.1.2").awaits_end_of_rib());
        BOOST_TEST(!session_to(activity_in(outputs), "unnumbered").awaits_end_of_rib());
        text = replace_all(text, R"("gracefulRestart":"advertisedAndReceived")",
                           R"("gracefulRestart":"received")");
        BOOST_TEST(!session_to(activity_in(outputs), "10.0.1.2").awaits_end_of_rib());
    }
}

BOOST_AUTO_TEST_CASE(a_session_is_refused_only_for_a_cause_that_lasts) {
    const auto is_refused = [](const char* code, int notifications) {
        auto outputs = test::recording("8.4");
        outputs[shown("bgp vrf all neighbors json")] = fmt::format(
            R"({{"default": {{"10.0.0.2": {{"bgpState": "Idle", "lastErrorCodeSubcode": "{}",
                                         "messageStats": {{"notificationsRecv": {}}}}}}}}})",
            code, notifications);
        return activity_in(outputs).sessions.at(0).refused;
    };
    BOOST_TEST(is_refused("0202", 1));  // A wrong AS.
    BOOST_TEST(!is_refused("0203", 1)); // No router ID yet.
    BOOST_TEST(is_refused("0203", 3));
    BOOST_TEST(!is_refused("0607", 3)); // A collision.
}

BOOST_AUTO_TEST_SUITE_END()

#include "netdryrun/diff/confirmation.hpp"
#include "netdryrun/diff/parts.hpp"
#include "netdryrun/diff/traffic.hpp"
#include "netdryrun/diff/walk.hpp"
#include "support/expect.hpp"

#include <random>

using namespace netdryrun;

BOOST_AUTO_TEST_SUITE(data_planes)

namespace {

net::Prefix block(const std::string& text) {
    return net::Prefix::parse(text).value();
}

net::Address ip(const std::string& text) {
    return net::Address::parse(text).value();
}

/// Routers a, b and c in a row. Each has the address 10.0.0.N, and a and b have a route to that of c, and
/// back.
struct Row {
    diff::Snapshot lab;

    Row() {
        for (const std::string node : {"a", "b", "c"}) {
            for (const auto* device : {"lo", "a", "b", "c"})
                lab.routers[node].kernel.devices[device].is_enabled = true;
            lab.routers[node].kernel_routing.tables["local"][block(address_of(node))].routes = {
                {"local", "", {{.interface = "lo"}}}};
        }
        for (const auto& [near, far] : {std::pair{"a", "b"}, {"b", "a"}, {"b", "c"}, {"c", "b"}})
            lab.neighbors[{near, far}] = {{far, near}};
        route("a", "10.0.0.3", "b")
            .route("b", "10.0.0.3", "c")
            .route("c", "10.0.0.1", "b")
            .route("b", "10.0.0.1", "a");
        answers({1500, 1501, true});
    }

    static std::string address_of(const std::string& node) {
        return "10.0.0." + std::to_string(node[0] - 'a' + 1);
    }

    /// `via` is a node, "blackhole", or empty for no route.
    Row& route(const std::string& node, const std::string& prefix, const std::string& via) {
        net::PrefixState state;
        if (via == "blackhole")
            state.routes = {{"static", "", {{.action = net::NextHop::Action::blackhole}}}};
        else if (!via.empty())
            state.routes = {{"static", "", {{ip(address_of(via)), via}}}};
        lab.routers[node].vrfs["default"].assign(block(prefix), state);
        lab.routers[node].kernel_routing.tables["main"].assign(block(prefix), state);
        return *this;
    }

    Row& answers(const net::Delivery& delivery) {
        lab.traffic[{"a", ip("10.0.0.1"), ip("10.0.0.3")}] = delivery;
        return *this;
    }
};

diff::Intent intent_of(const std::string& lines) {
    return diff::parse_intent("intent: [" + lines + "]", "i", {"a", "b", "c"});
}

std::string undeclared_in(diff::Differences found) {
    std::erase_if(found, [](const diff::Difference& difference) { return !difference.is_undeclared(); });
    Strings texts;
    for (const auto& group : diff::grouped(found))
        texts.push_back(group.summary());
    return join(texts, "\n");
}

std::string verdict(const Row& before, const Row& after, const std::string& lines = "") {
    const auto intent = intent_of(lines);
    const diff::Confirmation judged(before.lab, after.lab, intent);
    return undeclared_in(judged.findings()) + join(judged.unmet_intent());
}

} // namespace

BOOST_AUTO_TEST_CASE(a_loss_that_no_route_explains_is_a_difference) {
    BOOST_TEST(verdict(Row(), Row()) == "");
    BOOST_TEST(verdict(Row(), Row().answers({0, 100, false})) == "traffic to 10.0.0.3 is lost from a");
    BOOST_TEST(verdict(Row(), Row().answers({1400, 1401, true})) == "traffic to 10.0.0.3 is limited from a");
    BOOST_TEST(verdict(Row(), Row().answers({1500, 1501, false})) ==
               "traffic to 10.0.0.3 is filtered from a");
    BOOST_TEST(verdict(Row(), Row().answers({0, 100, false}),
                       "{traffic: {node: a, to: 10.0.0.0/24}, goes: lost}") == "");
    BOOST_TEST(verdict(Row().answers({0, 100, false}), Row()) == "");
}

BOOST_AUTO_TEST_CASE(sizes_that_only_one_side_tried_prove_nothing) {
    BOOST_TEST(verdict(Row().answers({1401, 1500, true}), Row().answers({100, 1500, true})) == "");
}

BOOST_AUTO_TEST_CASE(a_walk_finds_what_no_packet_was_sent_for) {
    Row after;
    after.lab.routers["b"].kernel.forwards_ipv4 = false;
    BOOST_TEST(verdict(Row(), after) ==
               "traffic to 10.0.0.1 is lost from c\ntraffic to 10.0.0.3 is lost from a");
}

BOOST_AUTO_TEST_CASE(a_declared_withdrawal_explains_a_loss_and_a_declared_detour_does_not) {
    BOOST_TEST(verdict(Row(), Row().route("b", "10.0.0.3", "").answers({0, 100, false}),
                       "{prefix: 10.0.0.3/32, disappears_from: b}") == "");
    BOOST_TEST(verdict(Row(),
                       Row()
                           .route("b", "10.0.0.3", "blackhole")
                           .route("a", "10.0.0.3", "blackhole")
                           .answers({0, 100, false}),
                       "{prefix: 10.0.0.3/32, route_on: [a, b]}") == "");
    BOOST_TEST(verdict(Row().route("c", "10.9.0.0/16", "b"),
                       Row().route("c", "10.9.0.0/16", "").answers({0, 100, false}),
                       "{prefix: 10.9.0.0/16, disappears_from: c}") == "traffic to 10.0.0.3 is lost from a");
}

BOOST_AUTO_TEST_CASE(a_new_loop_fails_though_its_prefix_is_declared) {
    const auto before = Row().route("c", "0.0.0.0/0", "b");
    const auto after = Row(before).route("b", "10.9.0.0/16", "c");
    BOOST_TEST(verdict(before, after, "{prefix: 10.9.0.0/16, appears_on: b}") ==
               "traffic to 10.9.0.0/16 now loops between b, c");
    BOOST_TEST(verdict(after, Row(after).route("a", "10.9.0.0/16", "b"),
                       "{prefix: 10.9.0.0/16, appears_on: a}") == "");
}

BOOST_AUTO_TEST_CASE(a_network_that_is_announced_with_no_route_behind_it_loops) {
    const auto announced = [](Row row) {
        row.route("b", "10.9.0.0/16", "c").lab.routers["c"].vrfs["default"][block("10.9.0.0/16")].paths = {
            {.best = true}};
        return row;
    };
    const auto plain = Row().route("c", "0.0.0.0/0", "b");
    BOOST_TEST(verdict(plain, announced(plain), "{prefix: 10.9.0.0/16, appears_on: [b, c]}") ==
               "traffic to 10.9.0.0/16 now loops between b, c");
    BOOST_TEST(verdict(announced(Row(plain).route("c", "10.9.0.0/16", "blackhole")), announced(plain),
                       "{prefix: 10.9.0.0/16, disappears_from: c}") ==
               "traffic to 10.9.0.0/16 now loops between b, c");
}

BOOST_AUTO_TEST_CASE(a_walk_obeys_rules) {
    Row row;
    auto& routing = row.lab.routers["b"].kernel_routing;
    routing.rules = {{.table = "local"}, {.source = block("10.0.0.1"), .table = "100"}, {.table = "main"}};
    routing.tables["100"][block("0.0.0.0/0")].routes = {
        {"kernel", "", {{.action = net::NextHop::Action::blackhole}}}};
    BOOST_TEST(diff::Walker(row.lab, ip("10.0.0.3")).from("a").str() == "a > b > c");
    BOOST_TEST(diff::Walker(row.lab, ip("10.0.0.3"), ip("10.0.0.1")).from("a").str() ==
               "a > b, which discards 0.0.0.0/0");
}

BOOST_AUTO_TEST_CASE(the_longest_match_is_that_of_a_plain_search) {
    std::mt19937 random(3);
    const auto any_address = [&] { return ip(fmt::format("{}.0.0.{}", random() % 256, random() % 4)); };
    for (int round = 0; round < 300; ++round) {
        net::Table table;
        for (int i = 0; i < 30; ++i)
            table[{any_address(), static_cast<int>(random() % 33)}].routes = {
                {"static", random() % 4 == 0 ? "down" : ""}};
        const auto address = any_address();
        std::optional<net::Prefix> expected;
        for (const auto& [prefix, state] : table)
            if (prefix.contains(address) && state.routes[0].active())
                expected = prefix;
        BOOST_CHECK(diff::longest_match(table, address, [](const net::PrefixState& state) {
                        return state.routes[0].active();
                    }) == expected);
    }
}

BOOST_AUTO_TEST_CASE(the_sample_grows_in_step_with_the_lab_and_stays_the_same) {
    const auto flows_among = [](int hosts) {
        diff::Snapshot lab;
        for (int i = 1; i <= hosts; ++i)
            lab.hosts[std::to_string(i)]
                .kernel_routing.tables["local"][block(fmt::format("10.0.0.{}", i))]
                .routes = {{"local", "", {{.interface = "eth1"}}}};
        const auto flows = diff::plan_traffic(lab).flows;
        return std::set(flows.begin(), flows.end());
    };
    BOOST_TEST(flows_among(10).size() == 90U);
    const auto some = flows_among(200), more = flows_among(201);
    BOOST_TEST(some.size() == 200 * diff::most_targets);
    BOOST_TEST(std::ranges::count_if(some, [&](const net::Flow& flow) { return !more.contains(flow); }) <
               200);
}

BOOST_AUTO_TEST_CASE(only_a_boot_of_before_can_clear_a_difference) {
    using enum diff::Confirmation::Next;
    const Row usual, odd = Row().route("a", "10.9.0.0/16", "blackhole");
    const diff::Intent none;
    diff::Confirmation steady(usual.lab, odd.lab, none);
    BOOST_CHECK(steady.next() == both);
    steady.add_before(usual.lab);
    steady.add_after(odd.lab);
    BOOST_CHECK(steady.next() == nothing);
    BOOST_TEST(undeclared_in(steady.findings()) == "10.9.0.0/16 now reaches a");

    diff::Confirmation varying(usual.lab, odd.lab, none);
    varying.add_before(usual.lab);
    varying.add_after(usual.lab);
    auto unsettled = odd.lab;
    unsettled.restless = {"routes are still changing"};
    varying.add_before(unsettled);
    BOOST_CHECK(varying.next() == before);
    BOOST_TEST(undeclared_in(varying.findings()) == "10.9.0.0/16 now reaches a");
    varying.add_before(odd.lab);
    BOOST_CHECK(varying.next() == nothing);
    BOOST_TEST(undeclared_in(varying.findings()) == "");
}

BOOST_AUTO_TEST_CASE(a_state_that_only_a_later_boot_of_after_reaches_fails) {
    const Row usual, odd = Row().route("a", "10.9.0.0/16", "blackhole"),
                     worse = Row().route("b", "10.8.0.0/16", "blackhole");
    const diff::Intent none;
    diff::Confirmation confirmation(usual.lab, odd.lab, none);
    confirmation.add_before(odd.lab);
    confirmation.add_after(worse.lab);
    BOOST_TEST(undeclared_in(confirmation.findings()) == "10.8.0.0/16 now reaches b");
}

BOOST_AUTO_TEST_CASE(a_drained_link_does_not_explain_its_lost_adjacency) {
    const auto with_ospf = [](Row row, const std::string& via, bool is_adjacent) {
        auto& router = row.lab.routers["b"];
        if (!via.empty())
            router.vrfs["default"][block("10.9.0.0/16")].routes = {{"ospf", "", {{.interface = via}}}};
        if (is_adjacent)
            router.igp.neighbors = {{.interface = "c", .id = "3.3.3.3", .is_up = true, .protocol = "ospf"}};
        return row;
    };
    const auto before = with_ospf({}, "c", true);
    BOOST_TEST(
        verdict(before, with_ospf({}, "a", false), "{prefix: 10.9.0.0/16, route_on: b, next_hops: a}") ==
        "the ospf adjacency over c goes down on b");
    BOOST_TEST(verdict(before, with_ospf({}, "", false), "{prefix: 10.9.0.0/16, disappears_from: b}") == "");
}

BOOST_AUTO_TEST_CASE(own_addresses_count_only_if_both_releases_list_them) {
    const auto with = [](const char* address, const char* protocol = "local") {
        net::NodeState router;
        router.vrfs["default"][block("10.0.0.0/24")].routes = {{"connected", "", {{.interface = "eth1"}}}};
        if (address)
            router.vrfs["default"][block(address)].routes = {{protocol, "", {{.interface = "eth1"}}}};
        return router;
    };
    const auto differences = [](const net::NodeState& before, const net::NodeState& after) {
        diff::Differences found;
        diff::compare_vrfs({"a", before, after}, found);
        return found.size();
    };
    BOOST_TEST(differences(with(nullptr), with("10.0.0.1/32")) == 0U);
    BOOST_TEST(differences(with("10.0.0.1/32", "static"), with("10.0.0.1/32")) == 1U);
    BOOST_TEST(differences(with("10.0.0.1/32"), with("10.0.0.2/32")) == 2U);
}

BOOST_AUTO_TEST_SUITE_END()

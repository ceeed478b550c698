#include "netdryrun/net/table.hpp"
#include "support/expect.hpp"

using namespace netdryrun;

BOOST_AUTO_TEST_SUITE(route_tables)

BOOST_AUTO_TEST_CASE(equal_states_are_shared_until_one_is_changed) {
    const auto a = net::Prefix::parse("10.0.0.0/8").value(), b = a.next().value(), c = b.next().value();
    net::Table table;
    for (const auto& prefix : {c, a, b})
        table.assign(prefix, {.routes = {{"bgp"}}});
    BOOST_TEST(&table.at(a) == &table.at(c));

    table[b].routes.at(0).protocol = "static";
    BOOST_TEST(table.at(a).routes.at(0).protocol == "bgp");

    int calls = 0;
    table.change_all([&](net::PrefixState& state) {
        ++calls;
        state.routes.resize(state.routes.at(0).protocol == "bgp" ? 2 : 0);
    });
    BOOST_TEST(calls == 2);
    BOOST_TEST(!table.contains(b));
    BOOST_TEST(table.at(c).routes.size() == 2U);
    BOOST_TEST(&table.at(a) == &table.at(c));
}

BOOST_AUTO_TEST_SUITE_END()

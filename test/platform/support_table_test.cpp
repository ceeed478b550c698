// The table in docs/platforms.md. NETDRYRUN_WRITE_DOCS=1 writes it afresh.
#include "support/specimens.hpp"

using namespace netdryrun;

namespace {

struct Ability {
    std::string title;
    std::function<bool(const platform::Platform&, const test::Specimen&)> is_had;
};

// Whether `validate` takes the check. If not, it must name the driver and the type.
Ability for_check(std::string title, const std::string& type, const std::string& keys) {
    return {std::move(title), [=](const platform::Platform& own, const test::Specimen& specimen) {
                const test::LabFolder folder(test::topology_with(specimen.node));
                const auto error = folder.error_of(
                    [&] { folder.with_checks({fmt::format("node: r1, type: {}, {}", type, keys)}); });
                if (error != "no error")
                    EXPECT_CONTAINS(error,
                                    fmt::format("the {} driver of node 'r1' cannot answer this {} check",
                                                own.name(), type));
                return error == "no error";
            }};
}

Ability for_scenario(std::string title, const std::string& fault) {
    return {std::move(title), [=](const platform::Platform& /*own*/, const test::Specimen& specimen) {
                const test::LabFolder folder(test::topology_with(specimen.node));
                const auto error = folder.error_of([&] {
                    folder.with_checks({"node: r1, type: command, run: date, contains: x"},
                                       "scenarios: [{name: s, " + fault +
                                           ", checks: [{node: r2, type: command, run: date, contains: x}]}]");
                });
                if (error != "no error")
                    EXPECT_CONTAINS(error, " r1 ");
                return error == "no error";
            }};
}

Ability for_query(std::string title, const net::Query& query) {
    return {std::move(title), [=](const platform::Platform& own, const test::Specimen& /*specimen*/) {
                return own.answers(query);
            }};
}

std::vector<Ability> abilities() {
    const std::string neighbor = "neighbor: 10.0.0.2", prefix = "prefix: 10.0.0.0/8",
                      target = "target: 10.0.0.2";
    return {
        for_check("`bgp_session`", "bgp_session", neighbor),
        for_check("`bgp_prefixes`: counts", "bgp_prefixes", neighbor + ", max: 1"),
        for_check("`bgp_prefixes`: lists", "bgp_prefixes", neighbor + ", only: []"),
        for_check("`bgp_advertised`", "bgp_advertised", neighbor + ", max: 1"),
        for_check("`route`", "route", prefix),
        for_check("`route`: next hops", "route", prefix + ", min_next_hops: 2"),
        for_check("`bgp_route`", "bgp_route", prefix),
        for_check("`adjacency`: OSPF", "adjacency", "protocol: ospf, " + neighbor),
        for_check("`adjacency`: OSPFv3", "adjacency", "protocol: ospf6, " + neighbor),
        for_check("`adjacency`: IS-IS", "adjacency", "protocol: isis, " + neighbor),
        for_check("`adjacency`: BFD", "adjacency", "protocol: bfd, " + neighbor),
        for_query("`adjacency`: by its name as a `peer`", net::RouterNamesQuery()),
        for_check("`evpn`", "evpn", "vni: 1"),
        for_check("`ping`", "ping", target),
        for_check("`ping`: `size`", "ping", target + ", size: 1500"),
        for_check("`path`", "path", target),
        for_check("`connect`", "connect", target + ", port: 1"),
        for_check("`command`", "command", "run: date, contains: x"),
        for_query("`record`", net::TablesQuery()),
        for_query("`compare`: sessions, adjacencies, paths, routes", net::TablesQuery()),
        for_query("`compare`: safeguards", net::ConfigurationQuery()),
        for_query("`compare`: EVPN", net::EvpnRoutesQuery()),
        {"`compare`: kernel tables, its own traffic",
         [](const platform::Platform& /*own*/, const test::Specimen& specimen) {
             return platform::is_linux(test::LabFolder(test::topology_with(specimen.node))
                                           .with_checks({"node: r1, type: command, run: date, contains: x"})
                                           .lab.topology.nodes.front());
         }},
        for_scenario("Scenarios: links", "link_down: {node: r1, interface: eth1}"),
        for_scenario("Scenarios: `node_down`", "node_down: r1"),
        for_scenario("Scenarios: `config`", "config: {node: r1, lines: [x]}"),
        {"Scenarios: `inject_routes`",
         [](const platform::Platform& own, const test::Specimen& /*specimen*/) {
             return own.control() != nullptr;
         }},
        for_query("`why`", net::ConfigurationQuery()),
        {"Boot errors",
         [](const platform::Platform& own, const test::Specimen& /*specimen*/) {
             return own.startup() || (own.image_start() && own.image_start()->finds_refusals());
         }},
        {"The `netns` runtime", [](const platform::Platform& own,
                                   const test::Specimen& /*specimen*/) { return own.startup() != nullptr; }},
        {"`init`", [](const platform::Platform& own, const test::Specimen& /*specimen*/) {
             return own.importer() != nullptr;
         }}};
}

std::string basis_of(const Ability& ability, const test::Specimen& specimen) {
    for (const auto& [beginning, basis] : specimen.excepted)
        if (ability.title.starts_with(beginning))
            return basis;
    return specimen.basis;
}

std::string support_table() {
    std::string text;
    const auto add_row = [&](const std::string& title, const auto& cell) {
        text += "| " + title;
        for (const auto& entry : test::specimens())
            text += " | " + std::string(cell(*platform::find_driver(entry.first), entry.second));
        text += " |\n";
    };
    add_row("", [](const auto& /*own*/, const auto& specimen) { return specimen.title; });
    add_row("---", [](const auto& /*own*/, const auto& /*specimen*/) { return "---"; });
    add_row("`driver`",
            [](const auto& own, const auto& /*specimen*/) { return fmt::format("`{}`", own.name()); });
    add_row("Chosen for", [](const auto& /*own*/, const auto& specimen) { return specimen.chosen_for; });
    for (const auto& ability : abilities())
        add_row(ability.title, [&](const auto& own, const auto& specimen) {
            return ability.is_had(own, specimen) ? basis_of(ability, specimen) : "no";
        });
    return text;
}

} // namespace

BOOST_AUTO_TEST_CASE(the_manual_says_what_each_platform_supports) {
    const auto path = test::source_folder() / "docs/platforms.md";
    const auto page = read_file(path);
    const auto start = page.find("-->\n\n") + std::strlen("-->\n\n"), end = page.find("\n\n", start) + 1;
    const auto fresh = page.substr(0, start) + support_table() + page.substr(end);
    if (!environment("NETDRYRUN_WRITE_DOCS").empty())
        write_file(path, fresh);
    BOOST_TEST((read_file(path) == fresh),
               "docs/platforms.md is stale; run this test with NETDRYRUN_WRITE_DOCS=1");
}

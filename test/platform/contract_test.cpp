// What holds for every platform in the table.
#include "support/specimens.hpp"

using namespace netdryrun;

namespace {

using SpecimenTest = std::function<void(const platform::Platform&, const test::Specimen&)>;

void for_each_platform(const SpecimenTest& holds) {
    for (const auto& [name, specimen] : test::specimens()) {
        if (specimen.needs_captures && !fs::exists(test::capture_folder())) {
            BOOST_TEST_MESSAGE("Skipped for " << name << ": there is no " << test::capture_folder().string());
            continue;
        }
        BOOST_TEST_CONTEXT(name) holds(*platform::find_driver(name), specimen);
    }
}

// Checks that silence could satisfy. On a healthy specimen each of them fails, or cannot be answered.
check::CheckFile denials(const test::Specimen& specimen, const std::string& more = "") {
    const auto prefix = "prefix: " + specimen.learned, neighbor = "neighbor: " + specimen.neighbor;
    Strings checks{"type: route, present: false, " + prefix,
                   "type: route, present: false, protocol: bgp, " + prefix,
                   "type: bgp_route, present: false, " + prefix,
                   "type: bgp_session, state: down, " + neighbor,
                   "type: bgp_prefixes, max: 0, " + neighbor,
                   "type: bgp_prefixes, only: [], " + neighbor,
                   "type: ping, expect: failure, target: 192.168.20.1"};
    if (!specimen.adjacent.empty())
        checks.push_back("type: adjacency, protocol: ospf, state: down, interface: " + specimen.adjacent);
    for (auto& each : checks)
        each += ", node: r1" + more;
    return test::LabFolder(test::topology_with(specimen.node)).with_checks(checks);
}

bool passes_on(const check::CheckFile& file, const check::Check& check, const test::Device& device) {
    try {
        return test::evaluate(file, check, device).passed;
    } catch (const platform::Unready&) {
        return false;
    }
}

std::vector<platform::Reply> broken_replies(const test::Specimen& specimen) {
    return {specimen.booting(),
            test::prints(""),
            test::prints("\n"),
            test::prints("", 1),
            test::prints("% Error\n"),
            test::prints("error: it failed\n", 1),
            test::prints(R"({"errors": ["it failed"]})"),
            test::prints("", 127, "sh: not found\n"),
            {{.failure = "timed out", .timed_out = true}}};
}

} // namespace

BOOST_AUTO_TEST_SUITE(platform_contract)

BOOST_AUTO_TEST_CASE(every_platform_has_a_specimen_that_its_kind_chooses) {
    Strings names;
    for (const auto& [name, specimen] : test::specimens()) {
        names.push_back(name);
        BOOST_TEST(denials(specimen).lab.platform_of("r1")->name() == name);
    }
    std::ranges::sort(names);
    BOOST_TEST(names == platform::driver_names());
}

BOOST_AUTO_TEST_CASE(a_healthy_router_shows_what_it_has_and_what_it_lacks) {
    for_each_platform([](const platform::Platform& own, const test::Specimen& specimen) {
        const auto device = specimen.device();
        for (const auto& keys : {"type: bgp_session, neighbor: " + specimen.neighbor,
                                 "type: bgp_prefixes, min: 1, neighbor: " + specimen.neighbor,
                                 "type: route, protocol: bgp, prefix: " + specimen.learned,
                                 "type: bgp_route, prefix: " + specimen.learned,
                                 "type: route, present: false, prefix: " + specimen.unknown,
                                 "type: bgp_route, present: false, prefix: " + specimen.unknown})
            EXPECT_CONTAINS(test::sample_on(specimen.node, keys, device), "pass: ");
        BOOST_TEST(test::sample_on(specimen.node, "type: bgp_session, state: down, neighbor: 10.9.9.9",
                                   device) == "fail: neighbor 10.9.9.9 is not configured");
        const auto activity = test::read_state(own, net::ActivityQuery(), device);
        BOOST_TEST(activity.has_all_sessions);
        BOOST_TEST(is_in(specimen.neighbor, [&] {
            Strings neighbors;
            std::ranges::transform(activity.sessions, std::back_inserter(neighbors), &net::Session::neighbor);
            return neighbors;
        }()));
    });
}

BOOST_AUTO_TEST_CASE(an_error_an_empty_answer_and_a_booting_node_are_unready) {
    for_each_platform([](const platform::Platform& own, const test::Specimen& specimen) {
        const auto file = denials(specimen);
        auto replies = broken_replies(specimen);
        if (!specimen.says_none_with_empty_object)
            replies.push_back(test::prints("{}"));
        for (const auto& reply : replies) {
            BOOST_TEST_INFO_SCOPE("answering " << reply.complaint());
            const test::Device device = [&](const std::string& /*command*/) { return reply; };
            for (const auto& check : file.checks) {
                BOOST_TEST_INFO(check.name);
                BOOST_CHECK_THROW(test::evaluate(file, check, device), platform::Unready);
            }
            BOOST_CHECK_THROW(test::read_state(own, net::ActivityQuery(), device), platform::Unready);
            BOOST_CHECK_THROW(test::read_state(own, net::TablesQuery(), device), platform::Unready);
        }
    });
}

BOOST_AUTO_TEST_CASE(no_one_broken_or_cut_answer_makes_anything_absent_or_zero) {
    for_each_platform([](const platform::Platform& /*own*/, const test::Specimen& specimen) {
        const auto file = denials(specimen);
        const auto healthy = specimen.device();
        for (const auto& check : file.checks) {
            std::set<std::string> commands;
            BOOST_TEST(!passes_on(file, check,
                                  [&](const std::string& command) {
                                      commands.insert(command);
                                      return healthy(command);
                                  }),
                       check.name << " passes on the healthy router");
            for (const auto& victim : commands) {
                auto replies = broken_replies(specimen);
                const auto whole = healthy(victim).output;
                replies.push_back(test::prints(whole.substr(0, whole.size() / 2)));
                for (const auto& reply : replies)
                    BOOST_TEST(!passes_on(file, check,
                                          [&](const std::string& command) {
                                              return command == victim ? reply : healthy(command);
                                          }),
                               check.name << " passes when " << victim << " answers " << reply.complaint());
            }
        }
    });
}

BOOST_AUTO_TEST_CASE(a_missing_vrf_is_unready) {
    for_each_platform([](const platform::Platform& /*own*/, const test::Specimen& specimen) {
        const auto file = denials(specimen, ", vrf: nope");
        for (const auto& check : file.checks) {
            BOOST_TEST_INFO(check.name);
            BOOST_CHECK_THROW(test::evaluate(file, check, specimen.device()), platform::Unready);
        }
    });
}

BOOST_AUTO_TEST_CASE(a_router_that_its_image_starts_is_not_ready_while_it_boots) {
    for_each_platform([](const platform::Platform& own, const test::Specimen& specimen) {
        const auto await = [&](const platform::Reply& reply) {
            platform::Script script;
            while (script.advance([&](platform::Script& each) { own.image_start()->require_ready(each); }))
                script.answer(reply);
        };
        if (own.image_start())
            for (const auto& reply : {specimen.booting(), test::prints(""), test::prints("{}")})
                BOOST_CHECK_THROW(await(reply), platform::Unready);
    });
}

BOOST_AUTO_TEST_SUITE_END()

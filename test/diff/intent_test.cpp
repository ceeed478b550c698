#include "netdryrun/diff/intent.hpp"
#include "netdryrun/input/problems.hpp"
#include "support/expect.hpp"

#include <random>

using namespace netdryrun;

BOOST_AUTO_TEST_SUITE(intents)

namespace {

const Strings lab_nodes{"r1", "r2"};
const auto some_prefix = net::Prefix::parse("10.1.0.0/24").value();

net::Path path_from(const std::string& neighbor, std::uint64_t local_pref, bool is_best) {
    return {.from = neighbor,
            .best = is_best,
            .as_path = "1",
            .local_pref = local_pref,
            .next_hops = {net::Address::parse(neighbor).value()}};
}

// Both routers have these paths, and the route that follows from them.
diff::Snapshot lab_with(const net::Paths& paths) {
    diff::Snapshot lab;
    for (const auto& node : lab_nodes) {
        auto& table = lab.routers[node].vrfs["default"];
        for (const auto& path : paths) {
            table[some_prefix].paths.push_back(path);
            if (path.best)
                table[some_prefix].routes.push_back({"bgp", "", {{net::Address::parse(path.from)}}});
        }
    }
    return lab;
}

// The undeclared differences, then the unmet declarations.
std::string objections(const diff::Snapshot& before, const diff::Snapshot& after, const std::string& intent) {
    auto found = diff::differences(before, after);
    const auto unmet = diff::apply_intent(diff::parse_intent(intent, "i", lab_nodes), found, before, after);
    Strings texts;
    for (const auto& group : diff::grouped(found))
        if (!group.declared)
            texts.push_back(group.summary());
    texts.insert(texts.end(), unmet.begin(), unmet.end());
    return join(texts, "\n");
}

std::string about_prefix(const std::string& keys) {
    return "intent: [{prefix: 10.1.0.0/24, " + keys + "}]";
}

} // namespace

BOOST_AUTO_TEST_CASE(a_line_excuses_only_its_own_nodes) {
    const auto none = lab_with({}), one = lab_with({path_from("1.1.1.1", 100, true)});
    BOOST_TEST(objections(none, one, about_prefix("appears_on: [r1, r2]")).empty());
    BOOST_TEST(objections(none, one, about_prefix("appears_on: r1")) == "10.1.0.0/24 now reaches r2");
    BOOST_TEST(objections(one, one, about_prefix("disappears_from: r1")) ==
               "i:1: it is declared that 10.1.0.0/24 no longer reaches r1, but that did not happen");
}

BOOST_AUTO_TEST_CASE(to_excuses_only_its_own_attributes_and_values) {
    const auto before = lab_with({path_from("1.1.1.1", 100, true), path_from("2.2.2.2", 100, false)});
    const auto after = lab_with({path_from("1.1.1.1", 100, false), path_from("2.2.2.2", 200, true)});
    const auto with = [&](const std::string& to) {
        return objections(before, after, about_prefix("best_path_on: [r1, r2], to: " + to));
    };
    BOOST_TEST(with("{local_pref: 200, next_hop: 2.2.2.2}").empty());
    BOOST_TEST(with("{local_pref: 200}") == "the best path to 10.1.0.0/24 changes its next_hop on r1, r2");
    EXPECT_CONTAINS(with("{local_pref: 300, next_hop: 2.2.2.2}"), "its local_pref is '200', not '300'");
}

BOOST_AUTO_TEST_CASE(a_lost_backup_path_is_a_difference) {
    const auto best = path_from("1.1.1.1", 100, true);
    BOOST_TEST(objections(lab_with({best, path_from("2.2.2.2", 50, false)}), lab_with({best}),
                          "intent: []") == "the unselected paths to 10.1.0.0/24 change on r1, r2");
}

BOOST_AUTO_TEST_CASE(a_sweeping_change_is_one_headline_and_hides_no_other) {
    diff::Snapshot before, after;
    auto prefix = some_prefix;
    for (int i = 0; i < 250; ++i, prefix = prefix.next().value()) {
        for (const auto& node : lab_nodes) {
            const auto path = path_from("1.1.1.1", i == 77 && node == "r2" ? 50 : 200, true);
            if (i < 200)
                before.routers[node].vrfs["default"].assign(prefix,
                                                            {.paths = {path_from("1.1.1.1", 100, true)}});
            after.routers[node].vrfs["default"].assign(prefix, {.paths = {path}});
        }
    }
    const auto groups = diff::grouped(diff::differences(before, after));
    BOOST_TEST(groups.size() == 250U);
    Strings summaries;
    for (const auto& headline : diff::headlines_of(groups))
        summaries.push_back(headline.summary());
    BOOST_TEST(join(summaries, "\n") ==
               "10.1.200.0/24 and 49 more prefixes now reach r1, r2\n"
               "the best path to 10.1.0.0/24 and 198 more prefixes changes its local_pref on r1, r2\n"
               "the best path to 10.1.77.0/24 changes its local_pref on r1, r2");
    BOOST_TEST(objections(before, after, diff::draft_intent(groups)) == "");
}

BOOST_AUTO_TEST_CASE(mistakes_in_an_intent_file_are_errors) {
    for (const auto& [text, message] :
         {std::pair{about_prefix("appears_on: r3"), "neither lab has a node 'r3'"},
          {about_prefix("apears_on: r1"), "did you mean 'appears_on'?"},
          {about_prefix("best_path_on: r1"), "needs 'to'"},
          {about_prefix("best_path_on: r1, to: {}"), "at least one attribute"},
          {about_prefix("appears_on: r1, to: {med: 1}"), "goes with 'best_path_on'"},
          {"intent: [{session: {node: r1, neighbor: 1.1.1.1}}]", "needs 'goes'"}})
        BOOST_CHECK_EXCEPTION(
            diff::parse_intent(text, "i", lab_nodes), input::InvalidInput,
            [message = message](const auto& error) { return contains(error.what(), message); });
}

BOOST_AUTO_TEST_CASE(any_change_is_seen_and_its_draft_declares_it) {
    std::mt19937 random(7);
    const auto any_lab = [&] {
        net::Paths paths;
        for (const auto* neighbor : {"1.1.1.1", "2.2.2.2", "3.3.3.3"}) {
            if (random() % 3 == 0)
                continue;
            auto& path = paths.emplace_back(path_from(neighbor, 100 * (random() % 2), false));
            path.as_path = random() % 4 == 0 ? "" : "1 2";
            path.med = random() % 4 == 0 ? std::optional(0) : std::nullopt;
            if (random() % 4 == 0)
                path.communities = {"1:1", "1:2:3"};
        }
        if (!paths.empty() && random() % 8 != 0)
            paths[random() % paths.size()].best = true;
        return lab_with(paths);
    };
    for (int round = 0; round < 500; ++round) {
        const auto before = any_lab(), after = any_lab();
        const auto groups = diff::grouped(diff::differences(before, after));
        BOOST_TEST(groups.empty() == (before.routers.at("r1").vrfs == after.routers.at("r1").vrfs));
        BOOST_TEST(objections(before, after, diff::draft_intent(groups)) == "");
    }
}

BOOST_AUTO_TEST_SUITE_END()

#include "netdryrun/report/formats.hpp"
#include "netdryrun/report/json.hpp"
#include "support/expect.hpp"

#include <boost/json/parse.hpp>

#include <set>

using namespace netdryrun;

BOOST_AUTO_TEST_SUITE(report_formats)

namespace {

report::Report huge_failure(int checks) {
    const std::string noise(3000, '`');
    const auto reply = std::make_shared<platform::Reply>(platform::Reply{{.output = noise}, "show"});
    report::Report report{.lab = "lab", .config = "netdryrun.yml"};
    for (int i = 0; i < checks; ++i) {
        const auto node = fmt::format("r{}", i % 150);
        report.checks.push_back({.name = noise.substr(0, 500),
                                 .node = node,
                                 .params = {{"node", node}},
                                 .passed = i % 2 == 0,
                                 .finished = true,
                                 .evidence = {reply},
                                 .warnings = {{"code", node, "text"}},
                                 .saw_usable_state = true});
        report.checks.back().why =
            report::Why{noise, fmt::format("{} {}", i, noise), node, "file", 1, {reply}};
        report.tested.files[fmt::format("file{}", i)] = sha256("");
        if (i < 150)
            report.environment.nodes.push_back({node});
    }
    report.conclude();
    return report;
}

// Two failures have one cause, the trail of a third ends early, and a fourth has no explanation.
report::Report explained_failure() {
    report::Report report{.status = report::Status::failed, .lab = "lab", .config = "netdryrun.yml"};
    report.environment.nodes = {{"ce1"}, {"pe3"}};
    for (const auto* name : {"route", "count", "ping", "session"})
        report.checks.push_back({.name = name,
                                 .node = "ce1",
                                 .line = static_cast<int>(report.checks.size()) + 4,
                                 .params = {{"node", "ce1"}},
                                 .finished = true,
                                 .detail = "false"});
    report.checks[0].why = report::Why{"no route; pe3 denies it", "pe3 denies it", "pe3", "pe3.conf", 23};
    report.checks[1].why = report::Why{"the trail ends at pe1"};
    report.checks[2].why = report::Why{"no reply; pe3 denies it", "pe3 denies it", "pe3", "pe3.conf", 23};
    return report;
}

} // namespace

BOOST_AUTO_TEST_CASE(markdown_fits_a_pull_request_comment) {
    auto batch = report::Batch::of(huge_failure(10'000));
    EXPECT_CONTAINS(report::markdown(batch), "more are in the JSON report");
    BOOST_TEST(report::markdown(batch).size() < 65'536U);
    batch.is_single = false;
    batch.labs.assign(300, {huge_failure(20), "file"});
    BOOST_TEST(report::markdown(batch).size() < 65'536U);
}

BOOST_AUTO_TEST_CASE(no_two_junit_cases_share_a_name) {
    report::Report report{.status = report::Status::failed, .lab = "lab"};
    for (const auto* name : {"up", "up (2)", "up", "up (3)"})
        report.checks.push_back({.name = name, .node = "r1"});
    report::Batch batch{.labs = {{report}, {report}}};
    std::set<std::string> cases;
    for (const auto text = report::junit(batch); const auto line : lines(text))
        if (contains(line, "<testcase"))
            cases.emplace(line);
    BOOST_TEST(cases.size() == 8U);
}

BOOST_AUTO_TEST_CASE(annotations_stay_within_ten_and_point_at_rejected_lines) {
    report::Report broken{.config = "b/netdryrun.yml", .error = "r1: b/r1.conf:7: rejected"};
    broken.boot_errors = {{"r1", "b/r1.conf", 7, "rejected"}, {.node = "r2", .what = "bgpd is not running"}};
    const auto stored = report::report_from_json(boost::json::parse(report::report_text(broken)));
    const auto text = report::github_annotations({.labs = {{huge_failure(40)}, {stored}}}, ".");
    const auto commands = lines(text);
    BOOST_TEST_REQUIRE(commands.size() == 10U);
    BOOST_TEST(commands[1] == "::error file=b/r1.conf,line=7,title=Boot error on r1::b/r1.conf:7: rejected");
    BOOST_TEST(commands[3] ==
               "::error file=b/netdryrun.yml,line=1,title=Boot error on r2::bgpd is not running");
    EXPECT_CONTAINS(commands[9], "13 more failures");
    BOOST_TEST(
        !contains(report::github_annotations(report::Batch::of(huge_failure(20)), "."), "more failures"));
}

BOOST_AUTO_TEST_CASE(a_cause_is_annotated_once_at_its_line) {
    BOOST_TEST(report::github_annotations(report::Batch::of(explained_failure()), ".") ==
               "::error file=pe3.conf,line=23,title=2 checks failed for one cause::"
               "pe3 denies it. It fails: route, ping\n"
               "::error file=netdryrun.yml,line=5,title=count::false. Why: the trail ends at pe1\n"
               "::error file=netdryrun.yml,line=7,title=session::false\n");
}

BOOST_AUTO_TEST_CASE(every_form_says_why) {
    const auto batch = report::Batch::of(explained_failure());
    const auto page = report::markdown(batch);
    EXPECT_CONTAINS(page,
                    "`pe3 denies it`\n- Router: `pe3`\n- At: `pe3.conf:23`\n- Fails: `route`, `ping`\n");
    EXPECT_CONTAINS(page, "- Why: `the trail ends at pe1`");
    EXPECT_CONTAINS(page, "n0[\"✗ ce1\"]:::failing\n  n1[\"cause: pe3\"]:::cause");
    EXPECT_CONTAINS(report::junit(batch), "why: no reply; pe3 denies it (pe3.conf:23)");
    EXPECT_CONTAINS(report::html(batch), R"("causes":[[0,2]])");
}

BOOST_AUTO_TEST_CASE(a_report_that_is_read_back_shows_the_same) {
    const auto original = huge_failure(4);
    const auto copy = report::report_from_json(boost::json::parse(report::report_text(original)));
    for (const auto form : {report::markdown, report::junit})
        BOOST_TEST((form(report::Batch::of(copy)) == form(report::Batch::of(original))));
}

BOOST_AUTO_TEST_SUITE_END()

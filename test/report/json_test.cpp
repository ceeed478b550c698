#include "netdryrun/report/json.hpp"
#include "netdryrun/report/summary.hpp"
#include "support/expect.hpp"
#include "support/files.hpp"

#include <boost/json/parse.hpp>

using namespace netdryrun;

BOOST_AUTO_TEST_SUITE(report_json)

BOOST_AUTO_TEST_CASE(any_device_output_gives_valid_json) {
    report::Report report;
    report.checks.push_back(
        {.detail = "a\xff",
         .duration = Seconds(0.5),
         .evidence = {std::make_shared<platform::Reply>(platform::Reply{{.output = "\x1b[0m\xc3"}})}});
    const auto text = report::json_text(report::to_json(report));
    EXPECT_CONTAINS(text, "\"duration_s\": 0.500");
    BOOST_TEST(boost::json::parse(text).at_pointer("/checks/0/evidence/0/output").as_string() == "\x1b[0m");
}

BOOST_AUTO_TEST_CASE(shards_that_release_0_1_stored_still_merge_and_lose_nothing) {
    const auto stored = test::source_folder() / "test/report/stored";
    auto batch = report::merge({stored / "shard-2", stored / "shard-1"});
    BOOST_TEST(batch.outcome() == "1 of 2 labs passed, 1 failed");
    BOOST_TEST(batch.labs.at(0).report.checks.at(1).node == "h1");
    for (const auto& lab : batch.labs) {
        auto original = boost::json::parse(*lab.report.stored_text);
        original.at("environment").at("netdryrun") = report::version();
        BOOST_TEST(report::json_text(report::to_json(lab.report)) == report::json_text(original));
    }
    batch.labs.pop_back();
    batch.shard.count = 2;
    BOOST_TEST(report::json_text(report::summary_json(batch)) == read_file(stored / "shard-1/summary.json"));
}

BOOST_AUTO_TEST_CASE(no_checks_is_no_pass) {
    report::Report report;
    report.conclude();
    BOOST_TEST(report::name_of(report.status) == "error");
    BOOST_TEST(report::name_of(report::status_named("a-later-status")) == "error");
}

BOOST_AUTO_TEST_SUITE_END()

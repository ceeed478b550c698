#include "netdryrun/report/json.hpp"
#include "support/expect.hpp"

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

BOOST_AUTO_TEST_CASE(no_checks_is_no_pass) {
    report::Report report;
    report.conclude();
    BOOST_TEST(report::name_of(report.status) == "error");
    BOOST_TEST(report::name_of(report::status_named("a-later-status")) == "error");
}

BOOST_AUTO_TEST_SUITE_END()

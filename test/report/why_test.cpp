#include "netdryrun/report/json.hpp"
#include "support/expect.hpp"

using namespace netdryrun;

BOOST_AUTO_TEST_SUITE(report_why)

BOOST_AUTO_TEST_CASE(failures_with_one_cause_share_a_group) {
    report::Report report;
    for (const std::string cause : {"a list", "", "a map", "", "a list"})
        report.checks.push_back({.why = report::Why{.text = "a trail", .cause = cause}});
    report.checks.emplace_back();
    std::vector<std::size_t> sizes;
    for (const auto& group : report::group_by_cause(report.failures()))
        sizes.push_back(group.checks.size());
    BOOST_TEST(sizes == (std::vector<std::size_t>{2, 1, 1, 1, 1}));
}

BOOST_AUTO_TEST_CASE(what_is_not_established_is_null_and_survives_a_merge) {
    report::Report report;
    report.checks.push_back({.params = {{"node", std::string("r1")}}, .why = report::Why{.text = "so far"}});
    report.checks.push_back({.params = {{"node", std::string("r1")}},
                             .why = report::Why{"a trail", "a list", "r2", "r2.conf", 7}});
    const boost::json::value document = report::to_json(report);
    for (const std::string key : {"cause", "node", "file", "line"})
        BOOST_TEST(document.at_pointer("/checks/0/why/" + key).is_null());
    const boost::json::value again = report::to_json(report::report_from_json(document));
    BOOST_TEST((again.at_pointer("/checks/1/why") == document.at_pointer("/checks/1/why")));
    BOOST_TEST(again.at_pointer("/checks/1/why/line").as_int64() == 7);
}

BOOST_AUTO_TEST_SUITE_END()

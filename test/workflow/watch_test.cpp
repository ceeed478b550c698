#include "netdryrun/workflow/watch/verdict_history.hpp"
#include "netdryrun/workflow/watch/watched_files.hpp"
#include "support/expect.hpp"
#include "support/files.hpp"

namespace netdryrun::test {
namespace {

// Each check is its name, and "ok" or the cause of its failure.
report::Batch watched_run(const std::vector<std::pair<std::string, std::string>>& endings) {
    report::Report report;
    for (const auto& [name, cause] : endings) {
        auto& check = report.checks.emplace_back(report::CheckResult{.name = name});
        check.passed = cause == "ok";
        check.finished = check.saw_usable_state = true;
        if (!check.passed)
            check.why.emplace().cause = cause;
    }
    report.conclude();
    return report::Batch::of(report);
}

std::string changes_in(const std::optional<workflow::VerdictChange>& change) {
    constexpr std::array kinds{"broken", "other cause", "fixed", "added", "removed"};
    Strings texts;
    for (const auto& check : change.value_or(workflow::VerdictChange()).checks)
        texts.push_back(check.name + " " + kinds.at(check.kind));
    return join(texts);
}

} // namespace

BOOST_AUTO_TEST_SUITE(watching)

BOOST_AUTO_TEST_CASE(a_change_is_from_the_last_run_that_was_no_error) {
    workflow::VerdictHistory history;
    BOOST_TEST(!history.add(
        watched_run({{"a", "x"}, {"b", "ok"}, {"b", "ok"}, {"c", "x"}, {"d", "x"}, {"e", "ok"}})));
    BOOST_TEST(changes_in(history.add(report::Batch::of(report::error_report("", "a typo")))) == "");
    BOOST_TEST(changes_in(history.add(watched_run(
                   {{"a", "ok"}, {"b", "ok"}, {"b", "x"}, {"c", "x"}, {"d", "y"}, {"f", "ok"}}))) ==
               "b broken, d other cause, a fixed, f added, e removed");
}

BOOST_AUTO_TEST_CASE(a_missing_file_is_awaited_and_an_editors_own_are_not) {
    const LabFolder lab(
        "name: a\ntopology: {nodes: {h1: {kind: linux, binds: ['later:/later', 'all:/all']}}}\n");
    lab.write("all/first", "");
    workflow::WatchedFiles files({}, {lab.path("all/report.json")});
    files.follow({lab.write("netdryrun.yml", "lab: lab.yml\n")});
    for (const auto* name : {"all/.first.swp", "all/first~", "all/report.json", "unused"})
        lab.write(name, "text");
    BOOST_TEST(files.edited().empty());
    lab.write("later", "");
    lab.write("all/below/second", "");
    fs::remove(lab.path("all/first"));
    BOOST_TEST(replace_all(join(files.edited()), lab.path("").string(), "") ==
               "all/below/second, all/first, later");
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace netdryrun::test

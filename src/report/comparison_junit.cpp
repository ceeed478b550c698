#include "netdryrun/report/comparison_forms.hpp"
#include "netdryrun/report/formats.hpp"

namespace netdryrun::report {
namespace {

CheckResult case_for(std::string name, std::string_view type, bool has_passed, std::string detail = "") {
    return {.name = std::move(name),
            .type = std::string(type),
            .node = "compare",
            .expected = "the two labs differ exactly as declared",
            .passed = has_passed,
            .finished = true,
            .detail = std::move(detail)};
}

CheckResult case_for(const diff::Headline& headline, const Why& why) {
    Strings states;
    for (const auto& member : headline.first.members)
        states.push_back(fmt::format("{} had {}, and has {}", member.change->node, member.change->before,
                                     member.change->after));
    auto result = case_for(headline.summary(), name_of(headline.first.first().aspect),
                           headline.first.declared, join_some(states));
    result.why = why;
    return result;
}

} // namespace

std::string comparison_junit(const Comparison& comparison) {
    constexpr std::size_t most_cases = 1000;
    auto report = comparison.as_report();
    const bool is_compared = comparison.status == Status::passed || comparison.status == Status::failed;
    if (is_compared)
        report.checks.push_back(case_for("every difference is declared", "compare",
                                         comparison.undeclared() == 0, comparison.outcome()));
    const auto& headlines = comparison.headlines;
    for (const auto& headline : std::span(headlines).first(std::min(headlines.size(), most_cases)))
        report.checks.push_back(case_for(headline, *comparison.whys.at(headline.place)));
    for (const auto& unmet : comparison.unmet_intent)
        report.checks.push_back(case_for(unmet, "intent", false, unmet));
    return junit(Batch::of(std::move(report)));
}

} // namespace netdryrun::report

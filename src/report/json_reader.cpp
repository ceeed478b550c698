// Reads back as much of a report as its other forms show.
#include "netdryrun/report/json.hpp"

namespace netdryrun::report {
namespace {

using Json = boost::json::value;

// Null, or left out by an older release, is empty.
std::string text_at(const Json& object, std::string_view key) {
    const auto* value = object.as_object().if_contains(key);
    return value && !value->is_null() ? std::string(value->as_string()) : "";
}

Seconds seconds_at(const Json& object, std::string_view key) {
    return Seconds(object.at(key).to_number<double>());
}

std::vector<Warning> read_warnings(const Json& items) {
    std::vector<Warning> warnings;
    for (const auto& item : items.as_array())
        warnings.push_back({text_at(item, "code"), text_at(item, "node"), text_at(item, "text")});
    return warnings;
}

CheckResult read_check(const Json& check) {
    CheckResult result{.name = text_at(check, "name"),
                       .type = text_at(check, "type"),
                       .node = text_at(check.at("params"), "node"),
                       .expected = text_at(check, "expected"),
                       .line = check.at("line").to_number<int>(),
                       .passed = check.at("passed").as_bool(),
                       .finished = check.at("finished").as_bool(),
                       .detail = text_at(check, "detail"),
                       .attempts = check.at("attempts").to_number<std::size_t>(),
                       .duration = seconds_at(check, "duration_s"),
                       .offset = seconds_at(check, "offset_s"),
                       .warnings = read_warnings(check.at("warnings")),
                       .scenario = text_at(check, "scenario")};
    if (check.as_object().contains("recovery_s"))
        result.recovery = seconds_at(check, "recovery_s");
    for (const auto& sample : check.at("history").as_array())
        result.history.push_back({seconds_at(sample, "t"), sample.at("passed").as_bool(),
                                  sample.as_object().contains("unready"), text_at(sample, "detail")});
    for (const auto& item : check.at("evidence").as_array())
        result.evidence.push_back(std::make_shared<platform::Reply>(
            platform::Reply{{item.at("rc").to_number<int>(), text_at(item, "output"), text_at(item, "stderr"),
                             text_at(item, "failure")},
                            text_at(item, "cmd"),
                            text_at(item, "node")}));
    return result;
}

Environment read_environment(const Json& object) {
    Environment environment{.runtime = text_at(object, "runtime")};
    for (const auto& node : object.at("nodes").as_object())
        environment.nodes.push_back({node.key(), text_at(node.value(), "kind"),
                                     text_at(node.value(), "image"), text_at(node.value(), "software")});
    for (const auto& link : object.at("links").as_array())
        environment.links.emplace_back(link.at(0).as_string(), link.at(1).as_string());
    return environment;
}

} // namespace

Report report_from_json(const Json& document) {
    if (text_at(document, "schema") != report_schema)
        throw Error("a report is not {}", report_schema);
    const auto& tested = document.at("tested");
    Report report{.status = status_named(text_at(document, "status")),
                  .lab = text_at(document, "lab"),
                  .config = text_at(document, "config"),
                  .started = text_at(document, "started"),
                  .finished = text_at(document, "finished"),
                  .duration = seconds_at(document, "duration_s"),
                  .error = text_at(document, "error"),
                  .inconclusive_reason = text_at(document, "inconclusive_reason"),
                  .environment = read_environment(document.at("environment")),
                  .tested = {text_at(tested, "config"),
                             {},
                             tested.at("lab_deployed_by_this_run").as_bool(),
                             tested.at("complete").as_bool()},
                  .warnings = read_warnings(document.at("warnings").at("items"))};
    for (const auto& file : tested.at("files").as_object())
        report.tested.files[file.key()] = file.value().as_string();
    std::size_t checks_own = 0;
    for (const auto& check : document.at("checks").as_array())
        checks_own += report.checks.emplace_back(read_check(check)).warnings.size();
    // The document lists the run's warnings first, and then the checks'.
    report.warnings.resize(report.warnings.size() - std::min(checks_own, report.warnings.size()));
    return report;
}

} // namespace netdryrun::report

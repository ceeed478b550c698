#include "netdryrun/mcp/result.hpp"

#include "netdryrun/report/json.hpp"

namespace netdryrun::mcp {
namespace {

constexpr std::size_t longest_quote = 300, longest_error = 2000, most_hashes = 40;

// It only reads, and is built from what the check itself asked.
std::string next_command(const report::CheckResult& check, const std::string& config) {
    const auto target = std::ranges::find(check.params, "target", &input::Values::value_type::first);
    std::string command = "ip address";
    if (target != check.params.end())
        command = "ip route get " + std::get<std::string>(target->second);
    else if (!check.evidence.empty())
        command = replace_all(check.evidence.back()->command, " json'", "'");
    return shell_line({"netdryrun", "exec", config, check.node, "--"}) + " " + command;
}

boost::json::object why_json(const report::Why& why, std::string_view text) {
    return {{"text", one_line(text, longest_error)},
            {"node", report::text_or_null(why.node)},
            {"file", report::text_or_null(why.file)},
            {"line", why.line > 0 ? boost::json::value(why.line) : boost::json::value()}};
}

boost::json::array causes_json(const report::Report& report) {
    boost::json::array causes;
    for (const auto& [why, checks] : report::causes_of(report.failures())) {
        if (causes.size() == most_listed)
            break;
        Strings names;
        for (const auto* check : checks)
            names.push_back(check->name);
        auto cause = why_json(*why, why->cause);
        cause["failed"] = checks.size();
        cause["checks"] = short_list(names);
        causes.push_back(std::move(cause));
    }
    return causes;
}

boost::json::object failure_json(const report::CheckResult& check, const std::string& config) {
    const auto excerpt =
        check.evidence.empty() ? "" : check.evidence.front()->output + check.evidence.front()->errors;
    return {
        {"check", one_line(check.name, longest_quote)},
        {"node", check.node},
        {"reason", one_line(check.detail, longest_quote)},
        {"why", check.why ? boost::json::value(why_json(*check.why, check.why->text)) : boost::json::value()},
        {"excerpt", one_line(excerpt, longest_quote)},
        {"next_command", report::to_json(next_command(check, config))}};
}

} // namespace

boost::json::array short_list(const Strings& texts) {
    boost::json::array list;
    for (std::size_t i = 0; i < std::min(texts.size(), most_listed); ++i)
        list.emplace_back(one_line(texts[i], longest_quote));
    return list;
}

boost::json::object short_tested(report::Tested tested) {
    tested.complete &= tested.files.size() <= most_hashes;
    while (tested.files.size() > most_hashes)
        tested.files.erase(std::prev(tested.files.end()));
    return report::to_json(tested);
}

boost::json::object result_of(const report::Report& report, const fs::path& evidence_file) {
    boost::json::array failures;
    for (const auto* check : report.failures())
        if (check->finished && failures.size() < most_listed)
            failures.push_back(failure_json(*check, report.config));
    Strings warnings;
    for (const auto& warning : report.all_warnings())
        warnings.push_back(warning.str());
    return {
        {"schema", "netdryrun.mcp-result/v1"},
        {"status", name_of(report.status)},
        {"verdict", verdict_of(report.status)},
        {"passed", report.passed()},
        {"failed", report.failed()},
        {"error", report::text_or_null(one_line(report.error, longest_error))},
        {"inconclusive_reason", report::text_or_null(one_line(report.inconclusive_reason, longest_quote))},
        {"lab", one_line(report.lab)},
        {"lab_kept", report.kept},
        {"causes", causes_json(report)},
        {"failures", std::move(failures)},
        {"warnings", short_list(warnings)},
        {"tested", short_tested(report.tested)},
        {"evidence_file", report::text_or_null(evidence_file.string())}};
}

} // namespace netdryrun::mcp

#include "netdryrun/report/formats.hpp"

#include <pugixml.hpp>

#include <sstream>

namespace netdryrun::report {
namespace {

constexpr std::size_t longest_junit_output = 16'384;
constexpr std::size_t longest_cause_output = 1024; // Many cases can repeat it.

// XML cannot hold most control characters, not even escaped.
void set(pugi::xml_node node, const char* name, std::string_view value) {
    node.append_attribute(name) = printable(value).c_str();
}

pugi::xml_node add_case(pugi::xml_node suite, std::string_view group, std::string_view name, Seconds time) {
    auto node = suite.append_child("testcase");
    set(node, "classname", group);
    set(node, "name", name);
    set(node, "time", fmt::format("{:.3f}", time.count()));
    return node;
}

void add_problem(pugi::xml_node test, const char* kind, std::string_view type, std::string_view message,
                 std::string_view body) {
    auto node = test.append_child(kind);
    set(node, "type", type);
    set(node, "message", one_line(message, 1000));
    node.text() = printable(body).c_str();
}

void add_totals(pugi::xml_node node, Seconds time) {
    for (const auto& [name, path] :
         {std::pair{"tests", ".//testcase"}, {"failures", ".//failure"}, {"errors", ".//error"}})
        node.append_attribute(name) = node.select_nodes(path).size();
    set(node, "time", fmt::format("{:.3f}", time.count()));
}

// GitLab shows only the first of the cases that share a class and a name, so a pass could hide a failure.
void number_repeated_names(pugi::xml_node suites) {
    std::map<std::pair<std::string, std::string>, int> uses;
    for (const auto suite : suites.children("testsuite"))
        for (const auto test : suite.children("testcase")) {
            const std::string group = test.attribute("classname").value(),
                              name = test.attribute("name").value();
            auto& count = uses[{group, name}];
            if (++count == 1)
                continue;
            const auto numbered = [&] { return fmt::format("{} ({})", name, count); };
            while (!uses.try_emplace({group, numbered()}, 1).second)
                ++count;
            test.attribute("name") = numbered().c_str();
        }
}

std::string failure_text(const CheckResult& check) {
    auto text = fmt::format("expected: {}\nseen: {}\n{}\n{}", check.expected, check.detail,
                            check.why ? "why: " + check.why->str() + "\n" : "",
                            evidence_text(check.evidence, longest_junit_output));
    if (check.why && !check.why->evidence.empty())
        text += "\nevidence for why:\n" + evidence_text(check.why->evidence, longest_cause_output);
    return text;
}

void add_suite(pugi::xml_node suites, const Report& report) {
    auto suite = suites.append_child("testsuite");
    set(suite, "name", report.lab.empty() ? report.config : report.lab + " (" + report.config + ")");
    set(suite, "timestamp", report.started.substr(0, report.started.find('+')));
    const bool says_nothing = report.status == Status::error || report.status == Status::inconclusive;
    if (says_nothing)
        add_problem(add_case(suite, report.config, "the run reaches a verdict", report.duration), "error",
                    name_of(report.status), report.outcome(), report.outcome());
    for (const auto& check : report.checks) {
        auto test = add_case(suite, report.lab + "." + check.node, check.name, check.duration);
        set(test, "file", report.config);
        test.append_attribute("line") = check.line;
        if (!check.passed)
            add_problem(test, says_nothing ? "error" : "failure", check.type, check.detail,
                        failure_text(check));
    }
    std::string warnings;
    for (const auto& warning : report.all_warnings())
        warnings += "warning: " + warning.str() + "\n";
    if (!warnings.empty())
        suite.append_child("system-out").text() = printable(warnings).c_str();
    add_totals(suite, report.duration);
}

} // namespace

std::string junit(const Batch& batch) {
    pugi::xml_document document;
    auto suites = document.append_child("testsuites");
    set(suites, "name", "netdryrun");
    if (!batch.error.empty())
        add_suite(suites, error_report("batch", batch.error));
    for (const auto& lab : batch.labs)
        add_suite(suites, lab.report);
    number_repeated_names(suites);
    add_totals(suites, batch.duration);
    std::ostringstream text;
    document.save(text, "  ");
    return text.str();
}

std::string evidence_text(const std::vector<platform::ReplyPtr>& evidence, std::size_t most) {
    std::string text;
    for (const auto& reply : evidence) {
        const auto printed = reply->output + reply->errors;
        text += fmt::format("{}$ {}\n{}\n", reply->node, reply->command,
                            trim(std::string_view(printed).substr(0, most)));
        if (printed.size() > most)
            text += fmt::format("[{} more bytes are in the JSON report]\n", printed.size() - most);
        if (!reply->succeeded())
            text += reply->failure.empty() ? fmt::format("[exit status {}]\n", reply->status)
                                           : "[it " + reply->failure + "]\n";
    }
    return printable(text);
}

} // namespace netdryrun::report

#include "netdryrun/report/json.hpp"

#include <boost/json/serialize.hpp>

#include <cmath>

namespace netdryrun::report {
namespace {

namespace json = boost::json;

template <class Items, class Convert>
json::array array_of(const Items& items, Convert convert) {
    json::array array;
    array.reserve(items.size());
    for (const auto& item : items)
        array.emplace_back(convert(item));
    return array;
}

json::object warning_json(const Warning& warning) {
    return {{"code", warning.code}, {"node", text_or_null(warning.node)}, {"text", to_json(warning.text)}};
}

json::object sample_json(const Sample& sample) {
    json::object object{
        {"t", rounded(sample.time)}, {"passed", sample.passed}, {"detail", to_json(sample.detail)}};
    if (sample.unready)
        object["unready"] = true;
    return object;
}

json::object params_json(const input::Values& params) {
    json::object object;
    for (const auto& [key, value] : params)
        std::visit(
            [&, &key = key]<class Type>(const Type& held) {
                if constexpr (std::is_arithmetic_v<Type>)
                    object[key] = held;
                else
                    object[key] = to_json(held);
            },
            value);
    return object;
}

json::object check_json(const CheckResult& check) {
    json::object object{{"name", to_json(check.name)},
                        {"type", check.type},
                        {"params", params_json(check.params)},
                        {"passed", check.passed},
                        {"detail", to_json(check.detail)},
                        {"expected", to_json(check.expected)},
                        {"finished", check.finished},
                        {"line", check.line},
                        {"attempts", check.attempts},
                        {"duration_s", rounded(check.duration)},
                        {"started", check.started},
                        {"offset_s", rounded(check.offset)}};
    if (!check.scenario.empty())
        object["scenario"] = to_json(check.scenario);
    if (check.recovery)
        object["recovery_s"] = rounded(*check.recovery);
    object["warnings"] = array_of(check.warnings, warning_json);
    object["history"] = array_of(check.history, sample_json);
    object["evidence"] =
        array_of(check.evidence, [&](const auto& reply) { return evidence_json(reply->node, *reply); });
    return object;
}

void append_indented(const json::value& value, std::size_t depth, std::string& text) {
    constexpr std::size_t deepest_indented = 2;
    const bool has_members = value.is_object() && !value.get_object().empty();
    const bool has_items = value.is_array() && !value.get_array().empty();
    if (!has_members && !has_items) {
        // The library would print 0.5 as 5E-1.
        text += value.is_double() ? fmt::format("{:.3f}", value.get_double()) : json::serialize(value);
        return;
    }
    const auto indent = [&](std::size_t levels) {
        return depth > deepest_indented ? "" : "\n" + std::string(2 * levels, ' ');
    };
    std::string separator = (has_members ? "{" : "[") + indent(depth + 1);
    const auto append = [&](const std::string& label, const json::value& child) {
        text += std::exchange(separator, "," + indent(depth + 1)) + label;
        append_indented(child, depth + 1, text);
    };
    if (has_members)
        for (const auto& member : value.get_object())
            append(json::serialize(member.key()) + ": ", member.value());
    else
        for (const auto& item : value.get_array())
            append("", item);
    text += indent(depth) + (has_members ? "}" : "]");
}

} // namespace

double rounded(Seconds time) {
    return std::round(time.count() * 1000) / 1000;
}

json::value to_json(std::string_view text) {
    return json::string(valid_utf8(text));
}

json::value text_or_null(std::string_view text) {
    return text.empty() ? json::value() : to_json(text);
}

json::array to_json(const Strings& texts) {
    return array_of(texts, [](const std::string& text) { return to_json(text); });
}

json::object to_json(const Tested& tested) {
    json::object files;
    for (const auto& [path, hash] : tested.files)
        files[valid_utf8(path)] = hash;
    return {{"config", to_json(tested.config)},
            {"files", std::move(files)},
            {"lab_deployed_by_this_run", tested.deployed_by_this_run},
            {"complete", tested.complete}};
}

json::object to_json(const Environment& environment) {
    json::object nodes;
    for (const auto& node : environment.nodes)
        nodes[node.name] = json::object{{"kind", to_json(node.kind)},
                                        {"image", to_json(node.image)},
                                        {"software", text_or_null(node.software)}};
    return {{"netdryrun", version()},
            {"runtime", text_or_null(environment.runtime)},
            {"nodes", std::move(nodes)},
            {"links", array_of(environment.links, [](const auto& link) {
                 return to_json({link.first, link.second});
             })}};
}

json::object warnings_json(const std::vector<Warning>& warnings) {
    return {{"count", warnings.size()}, {"items", array_of(warnings, warning_json)}};
}

json::object evidence_json(const std::string& node, const platform::Reply& reply) {
    json::object object{{"node", node},
                        {"cmd", to_json(reply.command)},
                        {"rc", reply.status},
                        {"output", to_json(reply.output)},
                        {"stderr", to_json(reply.errors)}};
    if (!reply.failure.empty())
        object["failure"] = to_json(reply.failure);
    return object;
}

json::object to_json(const Report& report) {
    json::object document{{"schema", report_schema},
                          {"status", name_of(report.status)},
                          {"lab", to_json(report.lab)},
                          {"config", to_json(report.config)},
                          {"started", report.started},
                          {"finished", report.finished},
                          {"duration_s", rounded(report.duration)},
                          {"error", text_or_null(report.error)},
                          {"inconclusive_reason", text_or_null(report.inconclusive_reason)},
                          {"summary", json::object{{"passed", report.passed()},
                                                   {"failed", report.failed()},
                                                   {"total", report.checks.size()}}},
                          {"warnings", warnings_json(report.all_warnings())},
                          {"environment", to_json(report.environment)},
                          {"tested", to_json(report.tested)}};
    document["checks"] = array_of(report.checks, check_json);
    return document;
}

std::string json_text(const json::value& document) {
    std::string text;
    append_indented(document, 0, text);
    text += '\n';
    return text;
}

} // namespace netdryrun::report

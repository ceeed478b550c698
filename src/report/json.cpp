#include "netdryrun/report/json.hpp"

#include "netdryrun/report/json_fields.hpp"

#include <boost/json/serialize.hpp>

#include <cmath>

namespace netdryrun::report {

namespace json = boost::json;

// clang-format off
template <>
inline constexpr std::tuple fields_of<Warning>{
    field("code", &Warning::code),
    field("node", &Warning::node, IfEmpty::null),
    field("text", &Warning::text)};

template <>
inline constexpr std::tuple fields_of<platform::BootError>{
    field("node", &platform::BootError::node),
    field("file", &platform::BootError::file, IfEmpty::null),
    field("line", &platform::BootError::line, IfEmpty::null),
    field("what", &platform::BootError::what),
    field("cause", &platform::BootError::cause, IfEmpty::null)};

template <>
inline constexpr std::tuple fields_of<Sample>{
    field("t", &Sample::time),
    field("passed", &Sample::passed),
    field("detail", &Sample::detail),
    field("unready", &Sample::unready, IfEmpty::left_out)};

template <>
inline constexpr std::tuple fields_of<platform::Reply>{
    field("node", &platform::Reply::node),
    field("cmd", &platform::Reply::command),
    field("rc", &Outcome::status),
    field("output", &Outcome::output),
    field("stderr", &Outcome::errors),
    field("output_bytes", &platform::Reply::output_bytes, IfEmpty::left_out),
    field("output_sha256", &platform::Reply::output_sha256, IfEmpty::left_out),
    field("failure", &Outcome::failure, IfEmpty::left_out)};

template <>
inline constexpr std::tuple fields_of<Why>{
    field("text", &Why::text),
    field("cause", &Why::cause, IfEmpty::null),
    field("node", &Why::node, IfEmpty::null),
    field("file", &Why::file, IfEmpty::null),
    field("line", &Why::line, IfEmpty::null),
    field("evidence", &Why::evidence)};

template <>
inline constexpr std::tuple fields_of<CheckResult>{
    field("name", &CheckResult::name),
    field("type", &CheckResult::type),
    field("params", &CheckResult::params),
    field("passed", &CheckResult::passed),
    field("detail", &CheckResult::detail),
    field("expected", &CheckResult::expected),
    field("finished", &CheckResult::finished),
    field("line", &CheckResult::line),
    field("attempts", &CheckResult::attempts),
    field("duration_s", &CheckResult::duration),
    field("started", &CheckResult::started),
    field("offset_s", &CheckResult::offset),
    field("scenario", &CheckResult::scenario, IfEmpty::left_out),
    field("recovery_s", &CheckResult::recovery, IfEmpty::left_out),
    field("warnings", &CheckResult::warnings),
    field("history", &CheckResult::history),
    field("evidence", &CheckResult::evidence),
    field("why", &CheckResult::why, IfEmpty::left_out)};

template <>
inline constexpr std::tuple fields_of<NodeInfo>{
    field("kind", &NodeInfo::kind),
    field("image", &NodeInfo::image),
    field("digest", &NodeInfo::digest, IfEmpty::left_out),
    field("software", &NodeInfo::software, IfEmpty::null)};

template <>
inline constexpr std::tuple fields_of<Environment>{
    derived("netdryrun", [](const Environment&) { return version(); }),
    field("runtime", &Environment::runtime, IfEmpty::null),
    field("clock", &Environment::clock, IfEmpty::left_out),
    field("nodes", &Environment::nodes),
    field("links", &Environment::links)};

template <>
inline constexpr std::tuple fields_of<Tested>{
    field("config", &Tested::config),
    field("files", &Tested::files),
    field("lab_deployed_by_this_run", &Tested::deployed_by_this_run),
    field("complete", &Tested::complete)};

// All but "checks", which can be too long to make at once.
template <>
inline constexpr std::tuple fields_of<Report>{
    derived("schema", [](const Report&) { return report_schema; }),
    field("status", &Report::status),
    field("lab", &Report::lab),
    field("config", &Report::config),
    field("started", &Report::started),
    field("finished", &Report::finished),
    field("duration_s", &Report::duration),
    field("real_duration_s", &Report::real_duration, IfEmpty::left_out),
    field("error", &Report::error, IfEmpty::null),
    field("boot_errors", &Report::boot_errors, IfEmpty::left_out),
    field("inconclusive_reason", &Report::inconclusive_reason, IfEmpty::null),
    derived("summary", [](const Report& report) { return counts_json(report.passed(), report.failed()); }),
    derived("warnings", [](const Report& report) { return warnings_json(report.all_warnings()); }),
    field("environment", &Report::environment),
    field("tested", &Report::tested)};
// clang-format on

template <>
struct JsonForm<input::Value> {
    static json::value write(const input::Value& value) {
        return std::visit(
            []<class Type>(const Type& held) { return json::value(JsonForm<Type>::write(held)); }, value);
    }

    static input::Value read(const json::value& value) {
        if (value.is_bool())
            return value.get_bool();
        if (value.is_number())
            return value.to_number<std::uint64_t>();
        if (value.is_array())
            return JsonForm<Strings>::read(value);
        return JsonForm<std::string>::read(value);
    }
};

template <>
struct JsonForm<input::Values> : KeyedForm<input::Values, input::Value> {};

template <>
struct JsonForm<std::vector<NodeInfo>> {
    static json::object write(const std::vector<NodeInfo>& nodes) {
        json::object by_name;
        for (const auto& node : nodes)
            by_name[node.name] = JsonForm<NodeInfo>::write(node);
        return by_name;
    }

    static std::vector<NodeInfo> read(const json::value& by_name) {
        std::vector<NodeInfo> nodes;
        for (const auto& node : by_name.as_object())
            nodes.emplace_back(JsonForm<NodeInfo>::read(node.value())).name = node.key();
        return nodes;
    }
};

template <>
struct JsonForm<std::pair<std::string, std::string>> {
    static json::array write(const std::pair<std::string, std::string>& link) {
        return to_json(Strings{link.first, link.second});
    }

    static std::pair<std::string, std::string> read(const json::value& ends) {
        return {std::string(ends.at(0).as_string()), std::string(ends.at(1).as_string())};
    }
};

namespace {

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
    return JsonForm<Strings>::write(texts);
}

json::object to_json(const Why& why) {
    return JsonForm<Why>::write(why);
}

json::value to_json(const input::Values& values) {
    return JsonForm<input::Values>::write(values);
}

json::object to_json(const Tested& tested) {
    return JsonForm<Tested>::write(tested);
}

json::object to_json(const Environment& environment) {
    return JsonForm<Environment>::write(environment);
}

json::array to_json(const platform::Replies& evidence) {
    return JsonForm<platform::Replies>::write(evidence);
}

json::array to_json(const platform::BootErrors& errors) {
    return JsonForm<platform::BootErrors>::write(errors);
}

json::object warnings_json(const std::vector<Warning>& warnings) {
    return {{"count", warnings.size()}, {"items", JsonForm<std::vector<Warning>>::write(warnings)}};
}

json::object counts_json(std::size_t passed, std::size_t failed) {
    return {{"passed", passed}, {"failed", failed}, {"total", passed + failed}};
}

json::object to_json(const Report& report) {
    auto document = JsonForm<Report>::write(report);
    document["checks"] = JsonForm<std::vector<CheckResult>>::write(report.checks);
    return document;
}

std::string json_text(const Report& report) {
    auto document = JsonForm<Report>::write(report);
    document["checks"].emplace_array();
    const auto check = [&](std::size_t index) { return JsonForm<CheckResult>::write(report.checks[index]); };
    return json_text(document, {"checks", report.checks.size(), check});
}

Report report_from_json(const json::value& document) {
    if (document.at("schema").as_string() != report_schema)
        throw Error("a report is not {}", report_schema);
    auto report = JsonForm<Report>::read(document);
    report.checks = JsonForm<std::vector<CheckResult>>::read(document.at("checks"));
    for (auto& check : report.checks)
        if (const auto node = std::ranges::find(check.params, "node", &input::Values::value_type::first);
            node != check.params.end())
            check.node = std::get<std::string>(node->second);
    // The document lists the run's own warnings first, and then the checks'.
    auto warnings = JsonForm<std::vector<Warning>>::read(document.at("warnings").at("items"));
    warnings.resize(warnings.size() - std::min(report.all_warnings().size(), warnings.size()));
    report.warnings = std::move(warnings);
    return report;
}

std::string json_text(const json::object& document, const LongList& list) {
    std::string text;
    for (const auto& [key, value] : document) {
        text += fmt::format("{}\n  {}: ", text.empty() ? "{" : ",", json::serialize(key));
        if (key != list.key || list.size == 0) {
            append_indented(value, 1, text);
            continue;
        }
        for (std::size_t i = 0; i < list.size; ++i) {
            text += i == 0 ? "[\n    " : ",\n    ";
            append_indented(list.item(i), 2, text);
        }
        text += "\n  ]";
    }
    text += "\n}\n";
    return text;
}

std::string json_text(const json::value& document) {
    std::string text;
    append_indented(document, 0, text);
    text += '\n';
    return text;
}

} // namespace netdryrun::report

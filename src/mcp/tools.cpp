#include "netdryrun/mcp/tools.hpp"

#include "netdryrun/embedded/mcp-result-v1.json.hpp"
#include "netdryrun/mcp/result.hpp"

#include <boost/json/parse.hpp>
#include <boost/json/value_to.hpp>

namespace netdryrun::mcp {
namespace {

namespace json = boost::json;

bool is_of_type(const json::value& value, std::string_view type) {
    if (type == "array")
        return value.is_array() && std::ranges::all_of(value.get_array(), &json::value::is_string);
    return type == "boolean" ? value.is_bool() : value.is_string() && !is_in('\0', value.get_string());
}

void check_arguments(const Tool& tool, const json::object& arguments) {
    Strings names;
    for (const auto& parameter : tool.parameters) {
        names.push_back(parameter.name);
        const auto* value = arguments.if_contains(parameter.name);
        if (value ? !is_of_type(*value, parameter.type) : parameter.is_required)
            throw Error("{} needs '{}' as {}", tool.name, parameter.name,
                        parameter.type == "array" ? "a list of strings" : "a " + parameter.type);
    }
    for (const auto& argument : arguments)
        if (const std::string name = argument.key(); !is_in(name, names))
            throw Error("{} takes no '{}'{}", tool.name, name, did_you_mean(name, names));
}

json::object input_schema(const Tool& tool) {
    json::object properties;
    json::array required;
    for (const auto& parameter : tool.parameters) {
        json::object property{{"type", parameter.type}, {"description", parameter.description}};
        if (parameter.type == "array")
            property["items"] = json::object{{"type", "string"}};
        properties[parameter.name] = std::move(property);
        if (parameter.is_required)
            required.emplace_back(parameter.name);
    }
    return {{"type", "object"},
            {"properties", properties},
            {"required", required},
            {"additionalProperties", false}};
}

} // namespace

const std::vector<Tool>& tools() {
    static const Tool::Parameter path{
        "path", "string", "A netdryrun.yml or its folder, below the server's root. The root by default."};
    static const Tool::Parameter allow_boot_errors{
        "allow_boot_errors", "boolean", "Only warn of rejected config lines and failed exec lines."};
    static const std::vector<Tool> all{
        {"dry_run",
         "Boots the lab with real routing software, runs its checks and destroys it. Takes half a minute or "
         "more. Apply a change only if `status` is `passed`.",
         {path,
          {"keep_lab", "boolean",
           "Leave the lab up, for run_checks and for a failure's next command, until destroy_lab."},
          allow_boot_errors},
         Tool::runs_a_lab,
         dry_run},
        {"run_checks",
         "Runs the checks on a lab that is already up, and changes nothing in it. The lab does not pick up "
         "edited configs: test those with dry_run, after destroy_lab.",
         {path,
          {"scenarios", "boolean", "Whether to apply the file's failure scenarios. Needed if it has any."}},
         Tool::runs_a_lab,
         run_checks},
        {"validate",
         "Finds the mistakes in a check file and its topology. It boots nothing, so it says nothing about a "
         "change.",
         {path},
         Tool::reads,
         validate},
        {"check_types",
         "Describes the check types and every key of netdryrun.yml.",
         {},
         Tool::reads,
         check_types},
        {"compare",
         "Boots the lab before and after a change, and passes only if every difference in sessions, routes "
         "and BGP paths is declared in the intent file, and the checks of `after` pass.",
         {{"after", "string", "The changed lab: a topology, a check file or a folder. The root by default."},
          {"before", "string", "The unchanged lab. Give this or `base`."},
          {"base", "string", "A git revision from which to take the unchanged lab."},
          {"intent", "string", "A file that declares what should change."},
          {"exclude", "array", "Nodes, address families or node:family pairs to leave out."},
          {"deep", "boolean",
           "Also fail each link and router, and offer new routes from each eBGP neighbor. It finds lost "
           "backup "
           "paths and loosened filters, and takes several times as long."},
          allow_boot_errors},
         Tool::runs_a_lab,
         compare_labs},
        {"record_baseline",
         "Writes a netdryrun.yml beside a known-good topology, from what its lab does today.",
         {{"path", "string", "A topology file or its folder, below the server's root.", true},
          {"running", "boolean", "Read the lab that is up, and do not boot one."},
          {"force", "boolean", "Replace an existing netdryrun.yml."},
          allow_boot_errors},
         Tool::runs_a_lab,
         record_baseline},
        {"mutate",
         "Tests the checks, not a change: makes one plausible mistake at a time in a copy of the "
         "configuration, "
         "and lists those that no check noticed, each with a check to add. Takes one run for each mistake.",
         {path,
          {"exclude", "array", "Nodes, address families or node:family pairs to leave out."},
          allow_boot_errors},
         Tool::runs_a_lab,
         mutate},
        {"destroy_lab",
         "Removes a lab that was kept. Its `status` is `destroyed`, or `not_up` if there was none.",
         {path},
         Tool::destroys_a_lab,
         destroy_lab},
    };
    return all;
}

json::array describe_tools() {
    json::array described;
    for (const auto& tool : tools()) {
        json::object entry{{"name", tool.name},
                           {"description", tool.description},
                           {"inputSchema", input_schema(tool)},
                           {"annotations", json::object{{"readOnlyHint", tool.effect == Tool::reads}}}};
        if (tool.perform != check_types && tool.effect != Tool::destroys_a_lab)
            entry["outputSchema"] = json::parse(embedded::mcp_result_v1_json);
        described.push_back(std::move(entry));
    }
    return described;
}

Task<json::object> call_tool(const Tool& tool, Call& call) {
    try {
        check_arguments(tool, call.arguments);
        co_return co_await tool.perform(call);
    } catch (const std::exception& error) {
        co_return result_of(report::error_report("", error.what()), {});
    }
}

std::string Call::text(std::string_view name) const {
    return arguments.contains(name) ? json::value_to<std::string>(arguments.at(name)) : "";
}

Strings Call::texts(std::string_view name) const {
    return arguments.contains(name) ? json::value_to<Strings>(arguments.at(name)) : Strings();
}

bool Call::flag(std::string_view name) const {
    return arguments.contains(name) && arguments.at(name).get_bool();
}

fs::path Call::path(std::string_view name) const {
    auto place = workspace.load_options.root / text(name);
    workspace.load_options.confine(place);
    return place;
}

} // namespace netdryrun::mcp

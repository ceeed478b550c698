#include "netdryrun/check/scenario.hpp"

#include "netdryrun/check/check_reader.hpp"

namespace netdryrun::check {
namespace {

using input::Fields;
using topology::Endpoint;

class ScenarioReader {
public:
    ScenarioReader(const CheckFile& file, CheckReader& checks, input::Problems& problems)
        : file_(file), topology_(file.lab.topology), checks_(checks), problems_(problems),
          total_checks_(file.checks.size()) {}

    void read(const input::Yaml& value) {
        Fields fields(value, "a scenario", problems_);
        fields.require({"checks"});
        Scenario scenario{.name = std::string(trim(fields.text("name").value_or("")))};
        Strings faults;
        const auto* links = fields.raw("link_down");
        const bool cuts_each = links && lower(links->text) == "each";
        for (const auto* link :
             cuts_each ? std::vector<const input::Yaml*>() : fields.one_or_list("link_down"))
            read_link_down(*link, scenario, faults);
        for (const auto& node :
             fields.texts("node_isolated", [this](const std::string& name) { return as_linked_node(name); }))
            isolate(node, scenario, faults);
        for (const auto* injection : fields.one_or_list("inject_routes"))
            read_injection(*injection, scenario, faults);
        if (!links && !fields.has("node_isolated") && !fields.has("inject_routes"))
            fields.reject("link_down", "a scenario needs a fault: link_down, node_isolated or inject_routes");
        scenario.checks = checks_.read_list(fields);
        fields.refuse_unknown_keys();
        if (scenario.name.empty())
            scenario.name = join(faults);
        if (cuts_each)
            add_for_each_link(scenario, fields);
        else
            add(std::move(scenario), fields);
    }

    std::vector<Scenario> scenarios;

private:
    void add(Scenario scenario, Fields& fields) {
        if ((total_checks_ += scenario.checks.size()) > input::most_list_entries)
            problems_.stop_at(fields.position_of("checks"),
                              fmt::format("the scenarios come to more than the limit of {} checks",
                                          input::most_list_entries));
        // Each of its checks is named after it.
        if ((total_name_bytes_ += scenario.name.size() * scenario.checks.size()) > 2 * largest_input)
            problems_.stop_at(
                fields.position_of("name"),
                fmt::format(
                    "the scenarios' names, once for each check, come to more than the limit of {} MiB",
                    2 * largest_input >> 20U));
        if (!names_.insert(scenario.name).second && !scenario.name.empty())
            fields.reject("name", "there is already a scenario named '{}'", scenario.name);
        for (auto& check : scenario.checks)
            check.name = fmt::format("[{}] {}", scenario.name, check.name);
        scenarios.push_back(std::move(scenario));
    }

    void add_for_each_link(const Scenario& common, Fields& fields) {
        const auto size_before = scenarios.size();
        for (const auto& link : topology_.links) {
            if (link.ends.size() != 2)
                continue;
            auto scenario = common;
            scenario.name += fmt::format("{}{} - {} down", common.name.empty() ? "" : ": ",
                                         link.ends[0].str(), link.ends[1].str());
            cut(link.ends[0], scenario);
            add(std::move(scenario), fields);
        }
        if (scenarios.size() == size_before && !topology_.nodes.empty())
            fields.reject("link_down", "the lab has no link to take down");
    }

    // Either end takes the link down, but only a Linux node is sure to have `ip` and to leave the port down.
    void cut(const Endpoint& end, Scenario& scenario) const {
        const auto* far = topology_.far_end(end.node, end.interface);
        const bool prefers_far = far && !platform::is_linux(*topology_.find(end.node)) &&
                                 platform::is_linux(*topology_.find(far->node));
        const auto is_same_link = [&](const Endpoint& other) {
            return topology_.link_at(other.node, other.interface) ==
                   topology_.link_at(end.node, end.interface);
        };
        if (std::ranges::none_of(scenario.cuts, is_same_link))
            scenario.cuts.push_back(prefers_far ? *far : end);
    }

    Strings link_ends_of(const std::string& node) const {
        Strings interfaces;
        for (const auto& link : topology_.links)
            for (const auto& end : link.ends)
                if (end.node == node && link.ends.size() == 2)
                    interfaces.push_back(end.interface);
        return interfaces;
    }

    std::string as_linked_node(const std::string& name) const {
        if (link_ends_of(checks_.as_node(name)).empty() && !topology_.nodes.empty())
            throw Error("{} has no link to another node of the lab", name);
        return name;
    }

    void read_link_down(const input::Yaml& value, Scenario& scenario, Strings& faults) {
        Fields fields(value, "'link_down', unless it is 'each',", problems_);
        fields.require({"node", "interface"});
        const auto node =
            fields.text("node", [this](const std::string& name) { return as_linked_node(name); });
        const auto interface = fields.text("interface");
        fields.refuse_unknown_keys();
        if (!node || !interface || topology_.nodes.empty())
            return;
        if (const auto linked = link_ends_of(*node); !is_in(*interface, linked)) {
            fields.reject("interface", "{}:{} is no link of the lab; {} has {}", *node, *interface, *node,
                          join_some(linked, 8));
            return;
        }
        cut({*node, *interface, ""}, scenario);
        faults.push_back(fmt::format("{}:{} down", *node, *interface));
    }

    void isolate(const std::string& node, Scenario& scenario, Strings& faults) const {
        for (const auto& interface : link_ends_of(node))
            cut({node, interface, ""}, scenario);
        faults.push_back(node + " isolated");
    }

    std::string as_bgp_router(const std::string& name) const {
        const auto* node = topology_.find(checks_.as_node(name));
        const auto* driver = file_.lab.platform_of(name);
        if (node && !(driver && driver->control()))
            throw Error("{} is no router on which routes can be injected", name);
        if (node && !driver->control()->may_run_bgp(*node))
            throw Error("{} does not run BGP", name);
        return name;
    }

    static std::vector<net::Prefix> read_prefixes(Fields& fields) {
        std::set<net::Prefix> prefixes;
        for (const auto& text : fields.texts("prefixes", input::as_prefix))
            prefixes.insert(net::Prefix::parse(text).value());
        const auto count = fields.number("count", most_injected_routes);
        const auto first = fields.prefix("from");
        if (fields.has("prefixes") ? fields.has("count") || fields.has("from")
                                   : !fields.has("count") || !fields.has("from"))
            fields.reject("prefixes", "'inject_routes' needs either 'prefixes', or 'count' and 'from'");
        if (count == 0U || prefixes.size() > most_injected_routes)
            fields.reject("count", "from 1 to {} routes can be injected", most_injected_routes);
        for (auto next = first; next && prefixes.size() < count; next = next->next())
            prefixes.insert(*next);
        if (first && prefixes.size() < count)
            fields.reject("count", "only {} prefixes of that length follow {}", prefixes.size(),
                          first->str());
        return {prefixes.begin(), prefixes.end()};
    }

    void read_injection(const input::Yaml& value, Scenario& scenario, Strings& faults) {
        Fields fields(value, "'inject_routes'", problems_);
        fields.require({"node"});
        const auto as_numbers = [](const std::string& text) {
            auto path = input::as_as_path(text);
            if (!std::ranges::all_of(words(path),
                                     [](auto word) { return to_number<std::uint32_t>(word) > 0U; }))
                throw Error("'{}' is not a list of AS numbers", text);
            return path;
        };
        platform::Injection injection{
            fields.text("node", [this](const std::string& name) { return as_bgp_router(name); }).value_or(""),
            read_prefixes(fields), fields.text("as_path", as_numbers).value_or("")};
        fields.refuse_unknown_keys();
        faults.push_back(fmt::format("{} injects {}", injection.node,
                                     injection.prefixes.size() == 1
                                         ? injection.prefixes[0].str()
                                         : counted(injection.prefixes.size(), "route")));
        scenario.injections.push_back(std::move(injection));
    }

    const CheckFile& file_;
    const topology::Topology& topology_;
    CheckReader& checks_;
    input::Problems& problems_;
    std::size_t total_checks_, total_name_bytes_ = 0;
    std::set<std::string> names_;
};

} // namespace

std::vector<Scenario> read_scenarios(Fields& top, const CheckFile& file, CheckReader& checks) {
    ScenarioReader reader(file, checks, top.problems());
    for (const auto& value : top.list("scenarios"))
        reader.read(*value);
    return std::move(reader.scenarios);
}

} // namespace netdryrun::check

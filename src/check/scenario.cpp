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
        Strings faults, with_each;
        for (const auto* key : {"link_down", "node_isolated", "node_down"}) {
            if (is_each(key, fields))
                with_each.emplace_back(key);
            else
                read_failures(key, fields, scenario, faults);
        }
        for (const auto* injection : fields.one_or_list("inject_routes"))
            read_injection(*injection, scenario, faults);
        for (const auto* config : fields.one_or_list("config"))
            read_reconfiguration(*config, scenario, faults);
        const Strings keys{"link_down", "node_isolated", "node_down", "inject_routes", "config"};
        if (std::ranges::none_of(keys, [&](const auto& key) { return fields.has(key); }))
            fields.reject("link_down", "a scenario needs a fault: one of {}", join(keys));
        const auto spared = read_spared(with_each, fields);
        scenario.checks = checks_.read_list(fields);
        fields.refuse_unknown_keys();
        if (scenario.name.empty())
            scenario.name = join(faults);
        if (with_each.empty())
            add(std::move(scenario), fields);
        else
            add_for_each(with_each.front(), scenario, spared, fields);
    }

    std::vector<Scenario> scenarios;

private:
    // What an `each` leaves out.
    struct Spared {
        std::set<std::string> nodes;
        std::set<const topology::Link*> links;
    };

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

    bool is_each(std::string_view key, Fields& fields) const {
        const auto* value = fields.raw(key);
        return value && lower(value->text) == "each" && (key == "link_down" || !topology_.find(value->text));
    }

    Spared read_spared(const Strings& with_each, Fields& fields) const {
        if (with_each.size() > 1)
            fields.reject(with_each[1], "only one fault of a scenario can be 'each'");
        for (const auto* key : {"except", "include_hosts"})
            if (fields.has(key) && with_each.empty())
                fields.reject(key, "'{}' goes with a fault that is 'each'", key);
        Spared spared;
        if (!fields.flag("include_hosts").value_or(false))
            for (const auto& node : topology_.nodes)
                if (is_single_homed_host(file_.lab, node.name))
                    spared.nodes.insert(node.name);
        for (const auto* item : fields.one_or_list("except")) {
            try {
                spare(*item, spared);
            } catch (const Error& error) {
                problems_.add(item->position, "except: {}", error.what());
            }
        }
        if (!spared.links.empty() && !is_in("link_down", with_each) && !with_each.empty())
            fields.reject("except", "'{}: each' can leave out nodes, but not links", with_each.front());
        return spared;
    }

    void spare(const input::Yaml& item, Spared& spared) const {
        const auto colon = item.text.find(':');
        if (item.kind == input::Yaml::Kind::scalar && colon == std::string::npos) {
            const auto nodes = checks_.map().nodes_matching(item.text);
            spared.nodes.insert(nodes.begin(), nodes.end());
        } else if (const auto end = item.kind == input::Yaml::Kind::scalar
                                        ? as_link_end(item.text.substr(0, colon), item.text.substr(colon + 1))
                                        : read_link_end(item, "a link in 'except'")) {
            spared.links.insert(topology_.link_at(end->node, end->interface));
        }
    }

    void add_for_each(const std::string& key, const Scenario& common, const Spared& spared, Fields& fields) {
        const auto size_before = scenarios.size();
        const auto add_with = [&](Scenario& scenario, const std::string& fault) {
            scenario.name += (common.name.empty() ? "" : ": ") + fault;
            add(std::move(scenario), fields);
        };
        if (key == "link_down") {
            for (const auto& link : topology_.links) {
                if (link.ends.size() != 2 || spared.links.contains(&link) ||
                    spared.nodes.contains(link.ends[0].node) || spared.nodes.contains(link.ends[1].node))
                    continue;
                auto scenario = common;
                cut(link.ends[0], scenario);
                add_with(scenario, fmt::format("{} - {} down", link.ends[0].str(), link.ends[1].str()));
            }
        } else {
            for (const auto& node : topology_.nodes) {
                if (spared.nodes.contains(node.name) || link_ends_of(topology_, node.name).empty())
                    continue;
                if (key == "node_down" && !can_be_halted(node))
                    fields.reject(key, "the daemons of {} cannot be stopped; list it in 'except'", node.name);
                auto scenario = common;
                add_with(scenario, fail_node(key, node.name, scenario));
            }
        }
        if (scenarios.size() == size_before && !topology_.nodes.empty())
            fields.reject(key, "'each' leaves no {} to take down", key == "link_down" ? "link" : "node");
    }

    void cut(const Endpoint& end, Scenario& scenario) const {
        const auto is_same_link = [&](const Endpoint& other) {
            return topology_.link_at(other.node, other.interface) ==
                   topology_.link_at(end.node, end.interface);
        };
        if (std::ranges::none_of(scenario.cuts, is_same_link))
            scenario.cuts.push_back(end_to_cut(topology_, end));
    }

    // Gives the fault's description.
    std::string fail_node(std::string_view key, const std::string& node, Scenario& scenario) const {
        for (const auto& end : link_ends_of(topology_, node))
            cut(end, scenario);
        if (key != "node_down")
            return node + " isolated";
        scenario.halted.push_back(node);
        return node + " down";
    }

    bool can_be_halted(const topology::Node& node) const {
        if (const auto* driver = file_.lab.platform_of(node.name);
            driver && driver->routes() && !driver->control())
            return false;
        return platform::is_linux(node) || node.is_bridge();
    }

    std::string as_linked_node(const std::string& name) const {
        if (link_ends_of(topology_, checks_.as_node(name)).empty() && !topology_.nodes.empty())
            throw Error("{} has no link to another node of the lab", name);
        return name;
    }

    // Nothing if the topology could not be read.
    std::optional<Endpoint> as_link_end(const std::string& node, const std::string& interface) const {
        if (topology_.nodes.empty())
            return std::nullopt;
        Strings linked;
        for (const auto& end : link_ends_of(topology_, as_linked_node(node)))
            linked.push_back(end.interface);
        if (!is_in(interface, linked))
            throw Error("{}:{} is no link of the lab; {} has {}", node, interface, node,
                        join_some(linked, 8));
        return Endpoint{node, interface, ""};
    }

    std::optional<Endpoint> read_link_end(const input::Yaml& value, std::string what) const {
        Fields fields(value, std::move(what), problems_);
        fields.require({"node", "interface"});
        const auto node =
            fields.text("node", [this](const std::string& name) { return as_linked_node(name); });
        const auto interface = fields.text("interface");
        fields.refuse_unknown_keys();
        try {
            return node && interface ? as_link_end(*node, *interface) : std::nullopt;
        } catch (const Error& error) {
            fields.reject("interface", "{}", error.what());
            return std::nullopt;
        }
    }

    void read_failures(std::string_view key, Fields& fields, Scenario& scenario, Strings& faults) const {
        if (key == "link_down") {
            for (const auto* link : fields.one_or_list(key)) {
                if (const auto end = read_link_end(*link, "'link_down', unless it is 'each',")) {
                    cut(*end, scenario);
                    faults.push_back(end->str() + " down");
                }
            }
            return;
        }
        const auto as_failing_node = [&](const std::string& name) {
            if (const auto* node = topology_.find(name); node && key == "node_down" && !can_be_halted(*node))
                throw Error("the daemons of {} cannot be stopped; 'node_isolated' takes its links down",
                            name);
            return as_linked_node(name);
        };
        for (const auto& node : fields.texts(key, as_failing_node))
            faults.push_back(fail_node(key, node, scenario));
    }

    void read_reconfiguration(const input::Yaml& value, Scenario& scenario, Strings& faults) const {
        Fields fields(value, "'config'", problems_);
        fields.require({"node", "lines"});
        const auto as_router = [this](const std::string& name) {
            const auto* driver = file_.lab.platform_of(name);
            if (topology_.find(checks_.as_node(name)) && !(driver && driver->control()))
                throw Error("{} is no router that can be configured while it runs", name);
            return name;
        };
        platform::Reconfiguration change{fields.text("node", as_router).value_or("")};
        const auto texts = fields.texts("lines");
        for (const auto& text : texts)
            for (const auto line : lines(text))
                if (!trim(line).empty())
                    change.lines.emplace_back(trim(line));
        fields.refuse_unknown_keys();
        if (change.lines.empty()) {
            if (!texts.empty())
                fields.reject("lines", "'lines' is empty");
            return;
        }
        faults.push_back(fmt::format("{} gets '{}'", change.node, one_line(join(change.lines, "; "), 120)));
        scenario.reconfigurations.push_back(std::move(change));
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
            read_prefixes(fields), fields.text("as_path", as_numbers).value_or(""),
            fields.texts("communities", input::as_community)};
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

Endpoint end_to_cut(const topology::Topology& topology, const Endpoint& end) {
    const auto* far = topology.far_end(end.node, end.interface);
    const bool prefers_far =
        far && !platform::is_linux(*topology.find(end.node)) && platform::is_linux(*topology.find(far->node));
    return prefers_far ? *far : end;
}

std::vector<Endpoint> link_ends_of(const topology::Topology& topology, const std::string& node) {
    std::vector<Endpoint> ends;
    for (const auto& link : topology.links)
        for (const auto& end : link.ends)
            if (end.node == node && link.ends.size() == 2)
                ends.push_back(end);
    return ends;
}

bool is_single_homed_host(const platform::LabDefinition& lab, const std::string& node) {
    const auto* driver = lab.platform_of(node);
    return driver && !driver->routes() && link_ends_of(lab.topology, node).size() == 1;
}

std::vector<Scenario> read_scenarios(Fields& top, const CheckFile& file, CheckReader& checks) {
    ScenarioReader reader(file, checks, top.problems());
    for (const auto& value : top.list("scenarios"))
        reader.read(*value);
    return std::move(reader.scenarios);
}

} // namespace netdryrun::check

#include "netdryrun/check/check_reader.hpp"

namespace netdryrun::check {
namespace {

const CheckType* read_type(input::Fields& fields) {
    static const auto names = [] {
        Strings all;
        for (const auto* type : check_types())
            all.emplace_back(type->name);
        return all;
    }();
    const auto name = fields.choice("type", names);
    return name ? *std::ranges::find(check_types(), *name, &CheckType::name) : nullptr;
}

// Checks with the same timing are sampled together, and many of them can share one listing of a table.
void count_route_lookups(std::vector<Check>& checks) {
    std::map<std::tuple<std::string, std::string, bool, Timing>, std::vector<net::RouteQuery*>> by_table;
    for (auto& check : checks)
        for (auto& [node, query] : check.expects.questions)
            if (auto* lookup = std::get_if<net::RouteQuery>(&query))
                by_table[{node, lookup->vrf, lookup->prefix.is_v6(), check.expects.timing}].push_back(lookup);
    for (const auto& [table, lookups] : by_table)
        for (auto* lookup : lookups)
            lookup->lookups = lookups.size();
}

} // namespace

std::vector<Check> CheckReader::read_list(input::Fields& owner) {
    const auto& entries = owner.list("checks");
    if (const auto* list = owner.raw("checks");
        list && list->text.empty() && list->entries.empty() && entries.empty())
        owner.reject("checks", "'checks' needs at least one check");
    std::vector<Check> checks;
    checks.reserve(entries.size());
    for (const auto& entry : entries)
        if (auto check = read(*entry, owner.problems()))
            checks.push_back(std::move(*check));
    count_route_lookups(checks);
    return checks;
}

std::string CheckReader::as_node(const std::string& name) const {
    const auto& topology = file_.lab.topology;
    if (!topology.nodes.empty() && !file_.lab.platforms.contains(name) && !topology.find(name)) {
        const auto hint = did_you_mean(name, topology.node_names());
        throw Error("the topology has no node '{}'{}", name,
                    hint.empty() ? "; it has " + join_some(topology.node_names(), 8) : hint);
    }
    return name;
}

std::optional<Check> CheckReader::read(const input::Yaml& value, input::Problems& problems) {
    input::Fields fields(value, "a check", problems);
    fields.require({"type", "node"});
    const auto* type = read_type(fields);
    const auto name = fields.text("name");
    Check check{.position = value.position,
                .timeout = fields.seconds("timeout").value_or(file_.timeout),
                .hold = fields.seconds("hold")};
    fields.take_values();
    check.node = fields.text("node", [this](const std::string& node) { return as_node(node); }).value_or("");
    const auto vrf = fields.text("vrf", input::as_vrf).value_or(std::string(net::default_vrf));
    if (!type) {
        // Any type's key may be meant, so only a key that none has is a further mistake.
        input::Problems ignored("");
        for (const auto* candidate : check_types()) {
            input::Fields probe(value, "", ignored);
            candidate->read(probe, check.node, vrf);
            for (const auto& key : probe.known_keys())
                fields.raw(key);
        }
        fields.refuse_unknown_keys();
        return std::nullopt;
    }

    fields.call_it(fmt::format("a {} check", type->name));
    check.type = type->name;
    check.expects = type->read(fields, check.node, vrf);
    check.params = fields.take_values();
    check.name = name && !trim(*name).empty() ? std::string(trim(*name))
                                              : check.node + ": " + check.expects.description;
    fields.refuse_unknown_keys();
    require_driver(*type, check, fields);
    warn_of_own_address(check);
    for (auto& warning : check.expects.warnings)
        warning.node = check.node;
    return check;
}

void CheckReader::require_driver(const CheckType& type, const Check& check, input::Fields& fields) const {
    for (const auto& [name, query] : check.expects.questions) {
        const auto* node = file_.lab.topology.find(name);
        if (!node)
            continue;
        // Files that suggest a platform get a node watched, but a check needs it said.
        const auto* driver = file_.lab.platform_of(name);
        const bool is_known_router =
            driver && driver->routes() && (driver->is_named_by(*node) || with_driver_.contains(name));
        if (!driver || (type.needs_router && !is_known_router))
            fields.reject(
                "node",
                "no driver is known for node '{0}' (kind '{1}', image '{2}'); set nodes.{0}.driver to {3}",
                name, node->kind, node->image, join(platform::driver_names(), " or "));
        else if (!driver->answers(query))
            fields.reject("type", "the {} driver of node '{}' cannot answer a {} check", driver->name(), name,
                          type.name);
    }
}

void CheckReader::warn_of_own_address(Check& check) {
    const auto* query = check.ping();
    const auto* driver = file_.lab.platform_of(check.node);
    const auto* node = query && driver ? file_.lab.topology.find(check.node) : nullptr;
    if (!node)
        return;
    auto [declared, is_new] = declared_addresses_.try_emplace(check.node);
    if (is_new)
        declared->second = driver->declared_addresses(*node);
    if (query->target.is_loopback() || query->target == query->source ||
        declared->second.contains(query->target))
        check.expects.warnings.push_back(own_address_warning(query->target));
}

} // namespace netdryrun::check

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

net::RouteQuery* route_lookup_in(net::Query& query) {
    auto* with_next_hops = std::get_if<net::NextHopsQuery>(&query);
    return with_next_hops ? &with_next_hops->route : std::get_if<net::RouteQuery>(&query);
}

// Checks with the same timing are sampled together, and many of them can share one listing of a table.
void count_route_lookups(std::vector<Check>& checks) {
    std::map<std::tuple<std::string, std::string, bool, Timing>, std::vector<net::RouteQuery*>> by_table;
    for (auto& check : checks)
        for (auto& [node, query] : check.expects.questions)
            if (auto* lookup = route_lookup_in(query))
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
        read(*entry, owner.problems(), checks);
    count_route_lookups(checks);
    return checks;
}

void CheckReader::note_drivers() {
    map_ = std::make_shared<LabMap>(file_.lab);
}

void CheckReader::read(const input::Yaml& value, input::Problems& problems, std::vector<Check>& checks) {
    Strings nodes;
    std::set<std::string> seen;
    bool is_plural = false;
    if (value.kind == input::Yaml::Kind::map) {
        input::Fields(value, "a check", problems).texts("node", [&](const std::string& pattern) {
            for (const auto& node : map_->nodes_matching(pattern)) {
                is_plural |= node != pattern || !nodes.empty();
                if (seen.insert(node).second)
                    nodes.push_back(node);
            }
            return pattern;
        });
    }
    if (nodes.empty())
        nodes.emplace_back(); // Its other keys may have mistakes too.
    if ((count_ += nodes.size()) > input::most_list_entries && is_plural)
        problems.stop_at(value.position,
                         fmt::format("with one for each node, the checks come to more than the limit of {}",
                                     input::most_list_entries));
    for (const auto& node : nodes) {
        const auto known_problems = problems.count();
        if (auto check = read_for(node, is_plural, value, problems))
            checks.push_back(std::move(*check));
        if (problems.count() > known_problems) // The other nodes would repeat them.
            return;
    }
}

std::optional<Check> CheckReader::read_for(const std::string& node, bool is_one_of_several,
                                           const input::Yaml& value, input::Problems& problems) {
    input::Fields fields(value, "a check", problems);
    fields.require({"type", "node"});
    const auto* type = read_type(fields);
    const auto name = fields.text("name");
    Check check{.position = value.position,
                .timeout = fields.seconds("timeout").value_or(file_.timeout),
                .hold = fields.seconds("hold")};
    fields.take_values();
    check.node = node;
    fields.note_value("node", node);
    const Subject subject{node, fields.text("vrf", input::as_vrf).value_or(std::string(net::default_vrf)),
                          map_};
    if (!type) {
        // Any type's key may be meant, so only a key that none has is a further mistake.
        input::Problems ignored("");
        for (const auto* candidate : check_types()) {
            input::Fields probe(value, "", ignored);
            candidate->read(probe, subject);
            for (const auto& key : probe.known_keys())
                fields.raw(key);
        }
        fields.refuse_unknown_keys();
        return std::nullopt;
    }

    fields.call_it(fmt::format(
        "{} {} check", is_in(type->name.front(), std::string_view("aeiou")) ? "an" : "a", type->name));
    check.type = type->name;
    check.expects = type->read(fields, subject);
    check.params = fields.take_values();
    check.name = name && !trim(*name).empty()
                     ? std::string(trim(*name)) + (is_one_of_several ? " (" + node + ")" : "")
                     : check.node + ": " + check.expects.description;
    fields.refuse_unknown_keys();
    require_driver(*type, check, fields);
    warn_of_own_address(check);
    for (auto& warning : check.expects.warnings)
        warning.node = check.node;
    return check;
}

void CheckReader::require_driver(const CheckType& type, const Check& check, input::Fields& fields) const {
    auto questions = check.expects.questions;
    std::ranges::copy(check.expects.may_ask, std::back_inserter(questions));
    for (const auto& [name, query] : questions) {
        const auto* node = file_.lab.topology.find(name);
        if (!node)
            continue;
        // Files that suggest a platform get a node watched, but a check may need it said.
        const auto* driver = file_.lab.platform_of(name);
        const bool is_known_router =
            driver && driver->routes() &&
            (driver->is_named_by(*node) || driver->is_proved_by_files() || file_.with_driver.contains(name));
        if (!driver || (type.needs_router && name == check.node && !is_known_router))
            fields.reject(
                "node",
                "no driver is known for node '{0}' (kind '{1}', image '{2}'); set nodes.{0}.driver to {3}",
                name, node->kind, node->image, "one of " + join(platform::driver_names()));
        else if (!driver->answers(query))
            fields.reject("type", "the {} driver of node '{}' cannot answer this {} check", driver->name(),
                          name, type.name);
        else
            continue;
        return;
    }
}

void CheckReader::warn_of_own_address(Check& check) const {
    const auto* query = check.ping();
    if (query && (query->target.is_loopback() || query->target == query->source ||
                  map_->declares(check.node, query->target)))
        check.expects.warnings.push_back(own_address_warning(query->target));
}

} // namespace netdryrun::check

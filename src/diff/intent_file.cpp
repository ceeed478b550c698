#include "netdryrun/diff/intent.hpp"
#include "netdryrun/input/fields.hpp"
#include "netdryrun/input/yaml_writer.hpp"

namespace netdryrun::diff {
namespace {

using input::Fields;
using input::YamlValue;

// The key that names a line's nodes says what it declares.
constexpr std::array<std::pair<std::string_view, Aspect>, 5> prefix_keys{
    {{"appears_on", Aspect::appears},
     {"disappears_from", Aspect::disappears},
     {"best_path_on", Aspect::best_path},
     {"other_paths_on", Aspect::other_paths},
     {"route_on", Aspect::route}}};

Fields::Normalizer or_no_value(const Fields::Normalizer& normalize) {
    return [=](const std::string& text) {
        return lower(text) == no_value ? std::string(no_value) : normalize(text);
    };
}

std::string as_number(const std::string& text) {
    if (const auto number = to_number<std::uint32_t>(text))
        return std::to_string(*number);
    throw Error("'{}' is neither a whole number nor '{}'", text, no_value);
}

Attributes read_attributes(const input::Yaml& map, input::Problems& problems) {
    Fields fields(map, "'to'", problems);
    Attributes values;
    const auto read = [&](const char* name, const Fields::Normalizer& normalize) {
        if (auto value = fields.text(name, normalize))
            values[name] = std::move(*value);
    };
    read("neighbor", input::as_neighbor);
    read("next_hop", or_no_value(input::as_address));
    read("as_path", input::as_as_path);
    for (const auto* name : {"local_pref", "med", "weight", "aggregator_as"})
        read(name, or_no_value(as_number));
    read("extended_communities", {});
    if (auto origin = fields.choice("origin", {"igp", "egp", "incomplete"}))
        values["origin"] = std::move(*origin);
    if (const auto* list = fields.raw("communities")) {
        const bool is_empty = list->kind == input::Yaml::Kind::list && list->items.empty();
        const auto given = is_empty ? Strings{std::string(no_value)}
                                    : fields.texts("communities", or_no_value(input::as_community));
        values["communities"] = fmt::format("{}", fmt::join(std::set(given.begin(), given.end()), " "));
    }
    fields.refuse_unknown_keys();
    if (map.entries.empty())
        problems.add(map.position, "'to' needs at least one attribute");
    return values;
}

class IntentReader {
public:
    IntentReader(const Strings& nodes, input::Problems& problems) : nodes_(nodes), problems_(problems) {}

    void read(const input::Yaml& line, Intent& intent) {
        Fields fields(line, "a line of intent", problems_);
        Declaration common{.vrf = fields.text("vrf", input::as_vrf).value_or(std::string(net::default_vrf)),
                           .place = input::locate(problems_.file(), {line.position.line, 0})};
        const auto all = subjects();
        const auto subject =
            std::ranges::find_if(all, [&](const Subject& each) { return fields.has(each.key); });
        if (subject != all.end())
            intent.push_back(read_subject(*subject, fields, common));
        else
            read_prefix(fields, common, intent);
        fields.refuse_unknown_keys();
    }

private:
    Fields::Normalizer as_node() const {
        return [this](const std::string& name) {
            if (!is_in(name, nodes_))
                throw Error("neither lab has a node '{}'{}", name, did_you_mean(name, nodes_));
            return name;
        };
    }

    Declaration read_subject(const Subject& subject, Fields& line, Declaration declaration) {
        line.require({"goes"});
        declaration.aspect = subject.aspect;
        declaration.goes = line.choice("goes", subject.ways).value_or("");
        const auto* value = line.raw(subject.key);
        if (!value)
            return declaration;
        Fields named(*value, fmt::format("'{}'", subject.key), problems_);
        named.require({"node"});
        declaration.nodes = named.texts("node", as_node());
        for (const auto& [key, normalize, choices] : subject.fields) {
            named.require({key});
            declaration.names.push_back(
                (choices.empty() ? named.text(key, normalize) : named.choice(key, choices)).value_or(""));
        }
        if (subject.prefix_key) {
            named.require({subject.prefix_key});
            declaration.prefix = named.prefix(subject.prefix_key).value_or(net::Prefix());
        }
        declaration.vrf = named.text("vrf", input::as_vrf).value_or(declaration.vrf);
        named.refuse_unknown_keys();
        return declaration;
    }

    void read_prefix(Fields& line, Declaration declaration, Intent& intent) {
        line.require({"prefix"});
        declaration.prefix = line.prefix("prefix").value_or(net::Prefix());
        declaration.table = line.text("table").value_or("");
        if (declaration.table == net::KernelRouting::main)
            declaration.table.clear();
        auto next_hops = line.texts("next_hops", input::as_neighbor);
        std::ranges::sort(next_hops);
        if (line.has("next_hops") && !line.has("route_on"))
            line.reject("next_hops", "'next_hops' goes with 'route_on'");
        if (line.has("best_path_on"))
            line.require({"to"});
        if (const auto* to = line.raw("to"); to && !line.has("best_path_on"))
            line.reject("to", "'to' goes with 'best_path_on'");
        else if (to)
            declaration.to = read_attributes(*to, problems_);
        Strings keys;
        const auto size_before = intent.size();
        for (const auto& [key, aspect] : prefix_keys) {
            keys.emplace_back(key);
            declaration.aspect = aspect;
            declaration.next_hops = aspect == Aspect::route ? next_hops : Strings();
            declaration.nodes = line.texts(key, as_node());
            if (line.has(key))
                intent.push_back(declaration);
        }
        if (intent.size() == size_before)
            line.reject("prefix", "a prefix needs one of {}", join(keys));
    }

    const Strings& nodes_;
    input::Problems& problems_;
};

YamlValue drafted_value(const std::string& attribute, const std::string& value) {
    if (attribute == "communities" && value != no_value) {
        const auto each = words(value);
        return YamlValue::list({each.begin(), each.end()});
    }
    if (attribute == "as_path")
        return YamlValue::quoted(value);
    const auto number = to_number<std::uint64_t>(value);
    return number ? YamlValue(*number) : YamlValue(value);
}

YamlValue in_its_place(YamlValue map, const Change& change) {
    if (change.vrf != net::default_vrf)
        map.with("vrf", change.vrf);
    if (!change.table.empty())
        map.with("table", drafted_value("table", change.table));
    return map;
}

YamlValue drafted_line(const Subject& subject, const Group& group) {
    const auto& first = group.first();
    Strings nodes;
    for (const auto& member : group.members)
        nodes.push_back(member.change->node);
    auto named =
        YamlValue::map().with("node", nodes.size() == 1 ? YamlValue(nodes[0]) : YamlValue::list(nodes));
    for (std::size_t i = 0; i < subject.fields.size(); ++i)
        named.with(subject.fields[i].key, drafted_value(subject.fields[i].key, first.names.at(i)));
    if (subject.prefix_key)
        named.with(subject.prefix_key, group.members.front().subject());
    return YamlValue::map()
        .with(subject.key, in_its_place(std::move(named), first))
        .with("goes", first.attribute);
}

std::vector<YamlValue> drafted_lines(const Group& group) {
    const auto& first = group.first();
    if (const auto* subject = subject_of(first.aspect))
        return {drafted_line(*subject, group)};
    std::map<Strings, Strings> nodes_by_new_values;
    for (const auto& member : group.members) {
        const auto& change = *member.change;
        nodes_by_new_values[change.aspect == Aspect::best_path ? Strings{change.after} : change.next_hops]
            .push_back(change.node);
    }
    std::vector<YamlValue> drafted;
    for (const auto& [values, nodes] : nodes_by_new_values) {
        const auto key =
            std::ranges::find(prefix_keys, first.aspect, &decltype(prefix_keys)::value_type::second)->first;
        auto& line = drafted.emplace_back(
            in_its_place(YamlValue::map().with("prefix", group.members.front().subject()), first));
        line.with(std::string(key), YamlValue::list(nodes));
        if (first.aspect == Aspect::best_path)
            line.with("to",
                      YamlValue::map().with(first.attribute, drafted_value(first.attribute, values.at(0))));
        else if (!values.empty())
            line.with("next_hops", YamlValue::list(values));
    }
    return drafted;
}

} // namespace

Intent parse_intent(std::string_view bytes, const std::string& file, const Strings& nodes) {
    input::Problems problems(file);
    const auto document = input::parse_yaml(input::decode(bytes), problems);
    Fields top(*document, "an intent file", problems);
    top.require({"intent"});
    Intent intent;
    IntentReader reader(nodes, problems);
    for (const auto& line : top.list("intent"))
        reader.read(*line, intent);
    top.allow_extension_keys();
    top.refuse_unknown_keys();
    problems.throw_if_any();
    return intent;
}

std::string draft_intent(const std::vector<Group>& groups) {
    auto document = YamlValue::map();
    document.comments = {
        "Drafted by `netdryrun compare` from what it saw. Keep only the lines that you meant."};
    input::YamlItems intent;
    const Change* previous = nullptr;
    for (const auto& group : groups) {
        const auto& first = group.first();
        if (first.aspect == Aspect::loop && document.comments.size() == 1)
            document.comments.push_back("No line can declare a loop: " + one_line(group.summary()) + ".");
        if (first.aspect == Aspect::loop)
            continue;
        auto drafted = drafted_lines(group);
        // Comments on every line of a large draft would be most of the file.
        const bool is_like_previous = previous && previous->aspect == first.aspect &&
                                      previous->node == first.node && previous->attribute == first.attribute;
        if (groups.size() <= most_headlines || !is_like_previous)
            drafted.front().comments = {fmt::format("{}: was {}", first.node, one_line(first.before)),
                                        fmt::format("{}: now {}", first.node, one_line(first.after))};
        previous = &first;
        for (auto& line : drafted)
            intent.add(std::move(line.on_one_line()));
    }
    return input::write_yaml(std::move(document), "intent", intent);
}

} // namespace netdryrun::diff

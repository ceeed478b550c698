#include "netdryrun/topology/topology.hpp"

#include "netdryrun/topology/expand.hpp"
#include "netdryrun/topology/reader.hpp"

namespace netdryrun::topology {
namespace {

void read_management(const input::Yaml* section, Topology& topology) {
    if (section && section->kind == input::Yaml::Kind::list && !section->items.empty())
        section = section->items.front().get();
    const auto subnet = [&](std::string_view key) {
        const auto* value = section ? section->find(key) : nullptr;
        return value ? net::Prefix::parse(value->text) : std::nullopt;
    };
    topology.management_v4 = subnet("ipv4-subnet");
    topology.management_v6 = subnet("ipv6-subnet");
    if (!topology.management_v4 && !topology.management_v6) {
        topology.management_v4 = net::Prefix::parse("172.20.20.0/24");
        topology.management_v6 = net::Prefix::parse("3fff:172:20:20::/64");
    }
}

void use_authority_files(const input::Yaml* settings, const LoadOptions& options, input::Problems& problems,
                         Topology& topology) {
    const auto* authority = settings ? settings->find("certificate-authority") : nullptr;
    if (!authority)
        return;
    input::Fields fields(*authority, "'certificate-authority'", problems);
    for (const auto* key : {"cert", "key"})
        fields.text(key, [&](const std::string& path) { return use_file(path, options, topology).string(); });
}

std::string rendered(const LoadOptions& options, input::Problems& problems, Topology& topology) {
    const auto variables = topology.file.stem().string() + "_vars.";
    for (const auto& entry : fs::directory_iterator(topology.folder))
        if (const auto name = entry.path().filename().string();
            name.starts_with(variables) || name == "clab_templates")
            use_file(name, options, topology);
    try {
        if (!options.render)
            throw Error("containerlab is not available");
        return options.render(topology.file);
    } catch (const Error& error) {
        problems.stop_at({},
                         fmt::format("this topology is a Go template, which needs containerlab 0.78 or later "
                                     "to render it: {}",
                                     error.what()));
    }
}

} // namespace

bool Node::has_key(std::string_view key) const {
    return std::ranges::find(other_keys, key, &OtherKey::name) != other_keys.end();
}

std::optional<fs::path> Node::bound_file(const fs::path& path) const {
    // Binds are sorted by target, so the last that holds the path is the innermost.
    const auto bind = std::find_if(binds.rbegin(), binds.rend(),
                                   [&](const Bind& candidate) { return is_within(path, candidate.target); });
    if (bind == binds.rend() || bind->source.empty())
        return std::nullopt;
    const auto file =
        path == bind->target ? bind->source : bind->source / path.lexically_relative(bind->target);
    std::error_code ignored;
    return fs::is_regular_file(file, ignored) ? std::optional(file) : std::nullopt;
}

const Node* Topology::find(std::string_view node_name) const {
    const auto node = std::ranges::find(nodes, node_name, &Node::name);
    return node == nodes.end() ? nullptr : &*node;
}

void Topology::substitute(const fs::path& original, const fs::path& stand_in) {
    for (auto& node : nodes) {
        if (node.startup_config == original)
            node.startup_config = stand_in;
        std::vector<Bind> covers; // For a file in a bound folder.
        for (auto& bind : node.binds) {
            const auto target = bind.target / original.lexically_relative(bind.source);
            if (bind.source == original)
                bind.source = stand_in;
            else if (is_within(original, bind.source) && node.bound_file(target) == original)
                covers.push_back({bind.written, stand_in, target.string(), bind.mode, bind.position});
        }
        node.binds.insert(node.binds.end(), covers.begin(), covers.end());
        std::ranges::stable_sort(node.binds, {}, &Bind::target);
    }
}

Strings Topology::node_names() const {
    Strings names;
    for (const auto& node : nodes)
        names.push_back(node.name);
    return names;
}

const Link* Topology::link_at(std::string_view node, std::string_view interface) const {
    for (const auto& link : links)
        for (const auto& end : link.ends)
            if (end.node == node && end.interface == interface)
                return &link;
    return nullptr;
}

const Endpoint* Topology::far_end(std::string_view node, std::string_view interface) const {
    const auto* link = link_at(node, interface);
    if (!link || link->ends.size() != 2)
        return nullptr;
    return &link->ends[link->ends[0].node == node && link->ends[0].interface == interface ? 1 : 0];
}

void LoadOptions::confine(const fs::path& path) const {
    if (root.empty())
        return;
    std::error_code error;
    const auto resolved = fs::weakly_canonical(fs::absolute(path), error);
    // Only a link that leads nowhere yet is still one once resolved.
    if (std::error_code ignored; error || !is_within(resolved, root) || fs::is_symlink(resolved, ignored))
        throw Error("{} is outside the root folder {}", path.string(), root.string());
}

bool is_kernel_path(const fs::path& path) {
    return is_within(path, "/proc") || is_within(path, "/sys") ||
           (is_within(path, "/dev") && !is_within(path, "/dev/shm"));
}

bool is_local_path(std::string_view value) {
    return !value.empty() && !contains(value, "\n") && !contains(value, "://");
}

fs::path use_file(const std::string& written, const LoadOptions& options, Topology& topology) {
    const char* home = std::getenv("HOME");
    const bool in_home = home != nullptr && (written == "~" || written.starts_with("~/"));
    auto path = (topology.folder / (in_home ? home + written.substr(1) : written)).lexically_normal();
    if (!path.has_filename())
        path = path.parent_path();
    options.confine(path);
    if (std::error_code ignored;
        written.empty() || (!fs::exists(path, ignored) && !options.allow_missing_files))
        throw Error("{} does not exist", path.string());
    topology.files.insert(path);
    return path;
}

Topology parse(std::string_view bytes, const fs::path& file, const LoadOptions& options) {
    Topology topology{.file = fs::weakly_canonical(fs::absolute(file)),
                      .folder = fs::weakly_canonical(fs::absolute(file).parent_path()),
                      .shown = file.lexically_normal().string(),
                      .sha256 = sha256(bytes)};
    input::Problems problems(topology.shown);
    const auto text = input::decode(bytes);
    topology.document = input::parse_yaml(
        is_template(text) ? rendered(options, problems, topology) : expand_environment(text), problems);

    input::Fields top(*topology.document, "a topology", problems);
    top.require({"name", "topology"});
    topology.name = top.text("name").value_or("?");
    if (trim(topology.name).empty())
        top.reject("name", "the lab's name is empty");
    if (const auto* prefix = top.raw("prefix"); prefix && prefix->kind == input::Yaml::Kind::scalar)
        topology.prefix = prefix->text;
    read_management(top.raw("mgmt"), topology);
    use_authority_files(top.map("settings"), options, problems, topology);
    if (const auto* body = top.raw("topology")) {
        input::Fields section(*body, "'topology'", problems);
        read_nodes(section, options, topology);
        read_links(section, topology);
        section.refuse_unknown_keys();
    }
    top.raw("debug");
    top.allow_extension_keys();
    top.refuse_unknown_keys();
    problems.throw_if_any();
    return topology;
}

Topology load(const fs::path& file, const LoadOptions& options) {
    options.confine(file);
    return parse(read_file(file), file, options);
}

} // namespace netdryrun::topology

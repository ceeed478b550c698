#include "netdryrun/check/check_file.hpp"

#include "netdryrun/check/check_reader.hpp"

namespace netdryrun::check {
namespace {

void read_topology(input::Fields& top, const topology::LoadOptions& options, CheckFile& file) {
    const auto lab = top.text("lab");
    if (!lab)
        return;
    try {
        file.lab.topology = topology::load(file.lab.path.parent_path() / *lab, options);
    } catch (const input::InvalidInput& invalid) {
        top.problems().include(invalid);
    } catch (const Error& error) {
        top.reject("lab", "lab: {}", error.what());
    }
}

void read_setup(const std::string& node, input::Fields& settings, platform::SetupCommands& setup) {
    for (const auto* command : settings.one_or_list("setup")) {
        if (command->kind != input::Yaml::Kind::scalar || trim(command->text).empty() ||
            is_in('\0', command->text))
            settings.problems().add(
                command->position,
                "setup: each command must be a line for sh; quote one that has ': ' in it");
        else
            setup.by_node[node].push_back({command->text, {"sh", "-c", command->text}, command->position});
    }
}

void read_node_settings(input::Fields& top, CheckReader& reader, CheckFile& file) {
    const auto* nodes = top.map("nodes");
    if (!nodes)
        return;
    for (const auto& entry : nodes->entries) {
        input::Fields settings(*entry.value, "a node's settings", top.problems());
        const auto name = settings.choice("driver", platform::driver_names());
        read_setup(entry.key, settings, file.lab.setup);
        settings.refuse_unknown_keys();
        try {
            if (const auto node = reader.as_node(entry.key); name) {
                file.lab.platforms[node] = platform::find_driver(*name);
                file.with_driver.insert(node);
            }
        } catch (const Error& error) {
            top.problems().add(entry.position, "nodes: {}", error.what());
        }
    }
    reader.note_drivers();
}

fs::path only_topology_in(const fs::path& folder) {
    std::vector<fs::path> found;
    for (const auto& entry : fs::directory_iterator(folder))
        if (const auto name = entry.path().filename().string();
            name.ends_with(".clab.yml") || name.ends_with(".clab.yaml"))
            found.push_back(entry.path());
    if (found.size() != 1)
        throw Error("{} has no {}, and {} *.clab.yml; name the file", folder.string(), check_file_name,
                    found.empty() ? "no" : "more than one");
    return found.front();
}

bool looks_like_topology(std::string_view bytes) {
    const auto text = input::decode(bytes);
    return std::ranges::any_of(lines(text),
                               [](std::string_view line) { return line.starts_with("topology:"); }) ||
           contains(text, "\"topology\":");
}

// The check file, or else the topology, that PATH means.
fs::path lab_file_at(const fs::path& path, const topology::LoadOptions& options) {
    options.confine(path);
    auto target = check_file_at(path);
    if (fs::is_directory(path) && !fs::exists(target))
        target = only_topology_in(path);
    options.confine(target);
    return target;
}

platform::LabDefinition lab_of(const fs::path& topology_file, const topology::LoadOptions& options) {
    platform::LabDefinition lab{.path = topology_file, .topology = topology::load(topology_file, options)};
    lab.sha256 = lab.topology.sha256;
    lab.detect_platforms();
    return lab;
}

} // namespace

fs::path check_file_at(const fs::path& path) {
    std::error_code ignored;
    if (!fs::is_directory(path, ignored))
        return path;
    const auto usual = (path / check_file_name).lexically_normal();
    const auto longer = fs::path(usual).replace_extension(".yaml");
    return !fs::exists(usual, ignored) && fs::exists(longer, ignored) ? longer : usual;
}

std::vector<fs::path> topologies_in(const fs::path& folder) {
    std::vector<fs::path> found;
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator(folder, ignored))
        if (is_one_of(entry.path().extension().string(), {".yml", ".yaml"}) && entry.is_regular_file() &&
            looks_like_topology(read_file(entry)))
            found.push_back(entry.path().lexically_normal());
    return found;
}

CheckFile parse(std::string_view bytes, const fs::path& path, const topology::LoadOptions& options) {
    CheckFile file{.lab = {.path = path, .sha256 = sha256(bytes)}};
    input::Problems problems(path.string());
    const auto document = input::parse_yaml(input::decode(bytes), problems);
    if (document->find("topology") && !document->find("lab"))
        problems.stop_at(document->position,
                         fmt::format("this is a topology; give the {} that names it", check_file_name));

    input::Fields top(*document, "a check file", problems);
    top.require({"lab", "checks"});
    read_topology(top, options, file);
    file.timeout = top.seconds("timeout").value_or(default_timeout);
    file.lab.detect_platforms();
    CheckReader reader(file);
    file.lab.setup = {.file = path.string(), .timeout = file.timeout};
    read_node_settings(top, reader, file);
    file.checks = reader.read_list(top);
    file.scenarios = read_scenarios(top, file, reader);
    top.allow_extension_keys();
    top.refuse_unknown_keys();
    problems.throw_if_any();
    return file;
}

CheckFile load(const fs::path& path, const topology::LoadOptions& options) {
    const auto file = check_file_at(path);
    options.confine(file);
    return check::parse(read_file(file), file, options);
}

std::optional<Check> parse_addition(const std::string& entry, const CheckFile& file) {
    input::Problems problems(file.lab.path.string());
    const auto document = input::parse_yaml("checks: [" + entry + "]", problems);
    input::Fields top(*document, "a check file", problems);
    auto checks = CheckReader(file).read_list(top);
    return problems.count() == 0 ? std::optional(std::move(checks.at(0))) : std::nullopt;
}

CheckFile load_with_any_checks(const fs::path& path, const topology::LoadOptions& options) {
    const auto target = lab_file_at(path, options);
    const auto bytes = read_file(target);
    return looks_like_topology(bytes) ? CheckFile{lab_of(target, options)}
                                      : check::parse(bytes, target, options);
}

fs::path topology_file_at(const fs::path& path, const topology::LoadOptions& options) {
    auto target = lab_file_at(path, options);
    if (const auto bytes = read_file(target); !looks_like_topology(bytes)) {
        input::Problems problems(target.string());
        const auto document = input::parse_yaml(input::decode(bytes), problems);
        if (!document->find("lab"))
            problems.stop_at(document->position, "a check file needs 'lab'");
        target = target.parent_path() / document->find("lab")->text;
    }
    return target;
}

void take_setup(const fs::path& check_file, platform::LabDefinition& lab) {
    input::Problems problems(check_file.string());
    input::YamlPtr document;
    try {
        document = input::parse_yaml(input::decode(read_file(check_file)), problems);
    } catch (const Error&) {
        return;
    }
    const auto *named = document->find("lab"), *nodes = document->find("nodes");
    if (std::error_code ignored;
        !named || !nodes ||
        !fs::equivalent(check_file.parent_path() / named->text, lab.topology.file, ignored))
        return;
    input::Problems of_setup(check_file.string());
    lab.setup.file = check_file.string();
    for (const auto& entry : nodes->entries) {
        if (!entry.value->find("setup"))
            continue;
        input::Fields settings(*entry.value, "a node's settings", of_setup);
        read_setup(entry.key, settings, lab.setup);
        if (!lab.topology.find(entry.key))
            of_setup.add(entry.position, "nodes: the topology has no node '{}'", one_line(entry.key));
    }
    if (!lab.setup.by_node.empty())
        lab.setup.timeout =
            input::Fields(*document, "a check file", of_setup).seconds("timeout").value_or(default_timeout);
    of_setup.throw_if_any();
}

platform::LabDefinition load_lab(const fs::path& path, const topology::LoadOptions& options) {
    return lab_of(topology_file_at(path, options), options);
}

} // namespace netdryrun::check

#include "netdryrun/platform/frr/importer.hpp"

#include "netdryrun/net/vrf.hpp"
#include "netdryrun/platform/frr/configuration.hpp"
#include "netdryrun/platform/frr/lab_copy.hpp"
#include "netdryrun/platform/frr/phrase.hpp"
#include "netdryrun/platform/linux/kernel.hpp"

namespace netdryrun::platform::frr {
namespace {

using Topic = Notice::Topic;

/// What one of a router's files has for it.
struct Piece {
    const SourceFile* file;
    Excerpt excerpt;
};
using Pieces = std::vector<Piece>;

bool is_of_one_daemon(const fs::path& file) {
    return file.extension() == ".conf" && is_in(file.stem().string(), daemon_names());
}

// What lies beside the configuration in /etc/frr, and is none.
bool is_companion(const fs::path& file) {
    return is_one_of(file.filename().string(),
                     {"daemons", "daemons.conf", "vtysh.conf", "support_bundle_commands.conf"});
}

bool is_backup(const fs::path& file) {
    return is_one_of(file.extension().string(),
                     {".sav", ".bak", ".orig", ".old", ".dpkg-dist", ".rpmsave"}) ||
           file.string().ends_with('~');
}

// Any of these may quote a configuration at length.
bool is_of_another_kind(const fs::path& file) {
    return is_one_of(file.extension().string(),
                     {".md", ".rst", ".yml", ".yaml", ".json", ".j2", ".sh", ".py"});
}

class RouterSorter {
public:
    RouterSorter(const std::vector<SourceFile>& files, Notices& notices) : notices_(notices) {
        for (const auto& file : files)
            if (file.path.filename() == "frr.conf" && !why_none(excerpts_in(file.bytes)))
                with_integrated_config_.insert(file.path.parent_path());
        for (const auto& file : files)
            if (!is_companion(file.path))
                sort(file);
        if (!problems_.empty())
            throw input::InvalidInput(problems_);
    }

    std::vector<Pieces> routers;

private:
    static std::optional<input::Problem> why_none(const std::vector<Excerpt>& excerpts) {
        for (const auto& excerpt : excerpts)
            if (auto problem = why_not_frr(excerpt))
                return problem;
        return std::nullopt;
    }

    void sort(const SourceFile& file) {
        const auto folder = file.path.parent_path();
        const bool is_split = is_of_one_daemon(file.path);
        if (!file.is_named && is_backup(file.path))
            return skip(file, "it is a backup");
        if (!file.is_named && is_of_another_kind(file.path))
            return skip(file, "it is not an FRR configuration");
        if (is_split && with_integrated_config_.contains(folder))
            return skip(file, "FRR reads only the frr.conf beside it");
        auto excerpts = excerpts_in(file.bytes);
        if (const auto problem = why_none(excerpts)) {
            const bool is_meant =
                file.is_named || is_one_of(file.path.extension().string(), {".conf", ".cfg"});
            if (is_meant && !(is_split && parse_statements(file.bytes).empty()))
                problems_.push_back({file.path.string(), problem->position,
                                     "this is not an FRR configuration: " + problem->message});
            else
                skip(file, "it is not an FRR configuration");
            return;
        }
        for (auto& excerpt : excerpts) {
            const auto place = is_split ? split_router_in_.try_emplace(folder, routers.size()).first->second
                                        : routers.size();
            routers.resize(std::max(routers.size(), place + 1));
            routers[place].push_back({&file, std::move(excerpt)});
        }
    }

    void skip(const SourceFile& file, const std::string& reason) {
        notices_.push_back({Topic::skipped, file.path.string(), 0, reason});
    }

    Notices& notices_;
    std::set<fs::path> with_integrated_config_;
    std::map<fs::path, std::size_t> split_router_in_;
    std::vector<input::Problem> problems_;
};

// Its host name, or failing that what its prompt, its file or its folder calls it.
std::string router_name(const Pieces& pieces) {
    std::string name = pieces.front().excerpt.prompted_by;
    for (const auto& piece : pieces)
        for (const auto& statement : parse_statements(piece.excerpt.text()))
            if (const auto host = Phrase{words(statement.text)}.match("hostname *");
                host && !is_in(host->value, daemon_names()))
                name = host->value;
    for (auto path = fs::absolute(pieces.front().file->path).lexically_normal();
         name.empty() && path.has_relative_path(); path = path.parent_path())
        if (const auto stem = path.stem().string();
            !is_of_one_daemon(path) && !is_one_of(stem, {"frr", "etc"}))
            name = stem;
    constexpr std::size_t longest = 60;
    name = name.substr(0, longest);
    std::ranges::replace_if(
        name, [](unsigned char c) { return std::isalnum(c) == 0 && c != '.' && c != '_'; }, '-');
    return is_plain_name(name, "-_.") ? name : "router" + name;
}

// FRR's own images have three numbers in their tags.
std::string image_of_version(std::string_view version) {
    auto numbers = split(version.substr(0, version.find_first_not_of("0123456789.")), '.');
    if (numbers.size() < 2)
        return {};
    numbers.resize(3, "0");
    return fmt::format("frrouting/frr:{}", fmt::join(numbers, "."));
}

NodeFile daemons_for(const Statements& statements) {
    std::map<std::string_view, std::string_view> modules;
    std::set<std::string_view> daemons;
    for (const auto& statement : statements) {
        if (does_something(statement))
            daemons.insert(statement.daemon);
        if (const auto* module = module_named_by(statement.text);
            module && statement.starts_with(module->keyword))
            modules[module->daemon] = module->name;
    }
    std::string text = "# zebra and staticd always run.\n";
    for (const auto& daemon : daemon_names()) {
        if (daemons.contains(daemon))
            text += daemon + "=yes\n";
        if (modules.contains(daemon))
            text += fmt::format("{}_options=\"-M {}\"\n", daemon, modules.at(daemon));
    }
    std::set<std::string> instances;
    for (const auto& statement : statements)
        if (const auto ospf = Phrase{words(statement.text)}.match("router ospf *");
            ospf && to_number<int>(ospf->value))
            instances.insert(ospf->value);
    if (!instances.empty())
        text += fmt::format("ospfd_instances={}\n", fmt::join(instances, ","));
    return {daemons_file, text};
}

bool has_secrets(const Statements& statements) {
    return std::ranges::any_of(statements,
                               [](const auto& each) { return without_secret(each) != each.text; });
}

// What the reader of configurations has no use for, and a lab's wiring has.
void note_ports(const Statement& statement, ImportedRouter& router) {
    const Phrase phrase{words(statement.text)}, block{words(statement.section)};
    auto vrf = (statement.is_top_level ? phrase : block).word_after("vrf");
    if (vrf == net::default_vrf || !is_plain_name(vrf, "-_."))
        vrf.clear();
    if (!vrf.empty())
        router.vrfs.insert(vrf);

    if (phrase.match("interface ?")) {
        if (auto& port = router.ports[phrase.word(1)]; !vrf.empty())
            port.vrf = vrf;
    } else if (const auto about = phrase.match("description ..."); about && block.match("interface")) {
        router.ports[block.word(1)].description = about->value;
    } else if (phrase.match("neighbor ? interface")) {
        const auto name = phrase.word(net::Address::parse(phrase.word(1)) ? 3 : 1);
        if (is_plain_name(name, "-_."))
            router.ports[name] = {vrf, router.ports[name].description, true};
    } else if (const auto peer = phrase.match("neighbor ? description ...");
               peer && router.ports.contains(phrase.word(1))) {
        router.ports[phrase.word(1)].description += " " + peer->value;
    }
}

LabCopy lab_copy_of(const Piece& piece, const std::string& node, const fs::path& target,
                    const LabLimits& limits, Notices& notices) {
    std::map<int, std::string> refused;
    for (const auto& [place, reason] : limits.refused)
        if (const auto& [own, file, line] = place; own == node && file == target.filename())
            refused[line] = reason;
    LabCopy copy(piece.excerpt, piece.file->path.string(), notices);
    copy.set_aside_what_needs_production();
    if (!limits.has_vrfs)
        copy.set_aside_vrfs();
    if (!linux_host::kernel_has_mpls())
        copy.set_aside_mpls();
    copy.set_aside_refused(refused);
    copy.rename_interfaces();
    return copy;
}

ImportedRouter import_router(const Pieces& pieces, const LabLimits& limits, Notices& notices) {
    const auto& path = pieces.front().file->path;
    const bool is_split = is_of_one_daemon(path);
    ImportedRouter router{router_name(pieces),
                          input::locate(path.string(), {pieces.front().excerpt.first_line - 1, 0})};
    Statements all;
    for (const auto& piece : pieces) {
        const auto source = piece.file->path.string();
        const auto target = is_split ? config_folder / piece.file->path.filename() : fs::path(config_file);
        const auto copy = lab_copy_of(piece, router.name, target, limits, notices);
        const auto statements = copy.statements();
        router.files.push_back({target, copy.text(), has_secrets(parse_statements(piece.excerpt.text()))});
        read_configuration(statements, source, router.configuration);
        for (const auto& statement : statements) {
            note_ports(statement, router);
            if (const auto version = Phrase{words(statement.text)}.match("frr version *"))
                router.image = image_of_version(version->value);
            if (statement.text == "advertise-all-vni")
                notices.push_back({Topic::to_do, source, statement.line,
                                   "FRR's configuration does not hold the VXLAN interfaces and bridges of " +
                                       router.name + "; create them with `exec` lines"});
        }
        all.insert(all.end(), statements.begin(), statements.end());
    }
    router.files.push_back(daemons_for(all));
    return router;
}

class FrrImporter final : public Importer {
public:
    std::vector<ImportedRouter> read(const std::vector<SourceFile>& files, const LabLimits& limits,
                                     Notices& notices) const override {
        const RouterSorter sorted(files, notices);
        std::vector<ImportedRouter> routers;
        for (const auto& pieces : sorted.routers)
            routers.push_back(import_router(pieces, limits, notices));
        return routers;
    }

    std::vector<NodeFile> files_of(const StubRouter& stub) const override {
        const auto text = stub_configuration(stub);
        const auto statements = parse_statements(text);
        return {{config_file, text, has_secrets(statements)}, daemons_for(statements)};
    }

    std::string usual_image() const override { return "frrouting/frr:latest"; }
};

} // namespace

const Importer& importer() {
    static const FrrImporter importer;
    return importer;
}

} // namespace netdryrun::platform::frr

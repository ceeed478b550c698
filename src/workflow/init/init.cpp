#include "netdryrun/workflow/init/init.hpp"

#include "netdryrun/check/check_file.hpp"

namespace netdryrun::workflow {
namespace {

class SourceGatherer {
public:
    explicit SourceGatherer(const std::vector<fs::path>& paths) {
        for (const auto& path : paths) {
            if (fs::is_directory(path))
                add_folder(path);
            else
                add(path, true);
        }
    }

    std::vector<platform::SourceFile> files;

private:
    void add_folder(const fs::path& folder) {
        if (!seen_.insert(fs::canonical(folder)).second)
            return;
        for (const auto& entry : std::set<fs::directory_entry>(fs::directory_iterator(folder), {})) {
            if (entry.path().filename().string().starts_with('.'))
                continue;
            if (entry.is_directory())
                add_folder(entry);
            else if (entry.is_regular_file())
                add(entry, false);
        }
    }

    void add(const fs::path& path, bool is_named) {
        if (!seen_.insert(fs::weakly_canonical(path)).second)
            return;
        if (files.size() == blueprint::most_files)
            throw Error("with {}, the input has more than the limit of {} files", path.string(),
                        blueprint::most_files);
        if (fs::is_regular_file(path) && (bytes_ += fs::file_size(path)) > blueprint::most_bytes)
            throw Error("with {}, the input is larger than the limit of {} MiB", path.string(),
                        blueprint::most_bytes >> 20U);
        files.push_back({path.lexically_normal(), read_file(path), is_named});
    }

    std::set<fs::path> seen_;
    std::uintmax_t bytes_ = 0;
};

// The one in the lab's folder, or else in the only folder that was given.
std::optional<fs::path> existing_topology(const InitRequest& request) {
    for (const auto& folder : {request.folder, request.configs.size() == 1 ? request.configs.front() : ""}) {
        const auto found = check::topologies_in(folder);
        if (found.size() > 1)
            throw Error("{} has more than one topology; name one to 'netdryrun record'", folder.string());
        if (!found.empty())
            return found.front();
    }
    return std::nullopt;
}

std::string lab_name_for(const fs::path& folder) {
    const auto name = fs::weakly_canonical(fs::absolute(folder) / "x").parent_path().filename().string();
    return is_plain_name(name, "-_") ? name : "lab";
}

// `earlier` is what an attempt before this one wrote. No other file is replaced.
void write_lab(const blueprint::Blueprint& lab, const std::optional<blueprint::Blueprint>& earlier,
               const fs::path& folder) {
    for (const auto& [path, file] : lab.files)
        if (fs::exists(fs::symlink_status(folder / path)) && !(earlier && earlier->files.contains(path)))
            throw Error("{} exists; give -o a new folder", (folder / path).string());
    if (earlier) {
        for (const auto& [path, file] : earlier->files) {
            fs::remove(folder / path);
            if (const auto own = folder / path.parent_path(); path.has_parent_path() && fs::is_empty(own))
                fs::remove(own);
        }
    }
    for (const auto& [path, file] : lab.files) {
        fs::create_directories((folder / path).parent_path());
        write_file(folder / path, file.text);
        if (file.has_secrets)
            fs::permissions(folder / path, fs::perms::owner_read | fs::perms::owner_write);
    }
}

// False if the errors show nothing new that the lab could do without.
bool learn_from(const platform::BootErrors& errors, platform::LabLimits& limits) {
    bool has_learned = false;
    for (const auto& error : errors) {
        const auto file = fs::path(error.file).filename().string();
        if (file == blueprint::topology_file)
            has_learned |= contains(error.what, " type vrf ") && std::exchange(limits.has_vrfs, false);
        else if (error.line > 0)
            has_learned |= limits.refused
                               .try_emplace({error.node, file, error.line},
                                            error.cause.empty() ? "it did not take effect" : error.cause)
                               .second;
    }
    return has_learned;
}

} // namespace

Task<NewLab> init(const InitRequest& request, runtime::LabSource& labs, engine::Progress& progress,
                  Stop stop) {
    auto recipe = request.record;
    if (!request.folder.empty())
        recipe.file = request.folder / check::check_file_name;
    NewLab lab;
    if (const auto topology = existing_topology(request)) {
        lab.topology = recipe.path = *topology;
        lab.recording = co_await record(recipe, labs, progress, stop);
        co_return lab;
    }
    if (request.folder.empty())
        throw Error("there is no topology yet, so -o must say where to write the lab");
    refuse_to_overwrite(recipe.file, recipe.force);

    const SourceGatherer sources(request.configs);
    lab.topology = recipe.path = request.folder / blueprint::topology_file;
    // Only the routers know which lines they refuse, and one refusal can hide another.
    constexpr int most_boots = 4;
    platform::LabLimits limits;
    for (int boot = 0; boot < most_boots; ++boot) {
        auto drawn = blueprint::draw(lab_name_for(request.folder), sources.files, limits);
        write_lab(drawn, lab.blueprint, request.folder);
        lab.blueprint = std::move(drawn);
        lab.recording = co_await record(recipe, labs, progress, stop);
        if (!learn_from(lab.recording.report.boot_errors, limits))
            break;
    }
    co_return lab;
}

} // namespace netdryrun::workflow

#include "netdryrun/workflow/tested.hpp"

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value_from.hpp>
#include <boost/json/value_to.hpp>

namespace netdryrun::workflow {
namespace {

// A lab may bind a huge folder. Past these the list is cut short, and says so.
constexpr std::size_t most_hashed_files = 20'000;
constexpr std::uintmax_t most_hashed_bytes = std::uintmax_t{1} << 30U;

class Hasher {
public:
    explicit Hasher(const platform::LabDefinition& lab)
        : base_(fs::weakly_canonical(fs::absolute(lab.path).parent_path())),
          tested_{.config = (base_ / lab.path.filename()).string(), .complete = lab.topology.files_complete} {
        add(tested_.config);
        add(lab.topology.file);
        for (const auto& path : lab.topology.files)
            add(path);
    }

    std::string key_of(const fs::path& path) const { return path.lexically_relative(base_).generic_string(); }
    report::Tested& tested() { return tested_; }

private:
    void add(const fs::path& path) {
        try {
            if (topology::is_kernel_path(path) || tested_.files.size() >= most_hashed_files)
                tested_.complete = false;
            else if (fs::is_directory(path))
                add_folder(path);
            else if ((bytes_ += fs::file_size(path)) <= most_hashed_bytes)
                tested_.files[key_of(path)] = sha256_of_file(path);
            else
                throw Error("too large");
        } catch (const std::runtime_error&) {
            tested_.complete = false;
        }
    }

    void add_folder(const fs::path& folder) {
        // In order, so that a list that is cut short is cut at the same place each time.
        for (const auto& entry : std::set<fs::directory_entry>(fs::directory_iterator(folder), {})) {
            // A node resolves a link among its own files, so the link is all that it gets from here.
            if (entry.is_symlink())
                tested_.files[key_of(entry)] = sha256(fs::read_symlink(entry).string());
            else
                add(entry);
        }
    }

    fs::path base_;
    report::Tested tested_;
    std::uintmax_t bytes_ = 0;
};

using Hashes = std::map<std::string, std::string>;

Strings differing_paths(const Hashes& earlier, const Hashes& later) {
    std::vector<std::pair<std::string, std::string>> differing;
    std::ranges::set_symmetric_difference(earlier, later, std::back_inserter(differing));
    Strings paths;
    for (const auto& [path, hash] : differing)
        if (paths.empty() || paths.back() != path)
            paths.push_back(path);
    return paths;
}

// By their paths from the topology's folder, as a kept lab may be checked with another check file.
Hashes boot_files(const report::Tested& tested, const topology::Topology& topology) {
    const fs::path config = tested.config;
    const bool nodes_see_config =
        config == topology.file ||
        std::ranges::any_of(topology.files, [&](const fs::path& used) { return is_within(config, used); });
    Hashes hashes;
    for (const auto& [key, hash] : tested.files)
        if (const auto path = (config.parent_path() / key).lexically_normal();
            path != config || nodes_see_config)
            hashes[valid_utf8(path.lexically_relative(topology.folder).string())] = hash;
    return hashes;
}

// The one part of a check file that shapes the lab. It stands in a boot record as a file would.
constexpr auto setup_entry = "the setup commands";

Hashes boot_inputs(const report::Tested& tested, const platform::LabDefinition& lab) {
    auto hashes = boot_files(tested, lab.topology);
    if (!lab.setup.by_node.empty())
        hashes[setup_entry] = hash_setup(lab);
    return hashes;
}

} // namespace

report::Tested hash_files(const platform::LabDefinition& lab) {
    Hasher hasher(lab);
    auto& tested = hasher.tested();
    tested.files[hasher.key_of(tested.config)] = lab.sha256;
    tested.files[hasher.key_of(lab.topology.file)] = lab.topology.sha256;
    return std::move(tested);
}

Strings changed_since(const report::Tested& tested, const platform::LabDefinition& lab) {
    return differing_paths(tested.files, Hasher(lab).tested().files);
}

std::string hash_setup(const platform::LabDefinition& lab) {
    std::string hash;
    for (const auto& [node, commands] : lab.setup.by_node)
        for (const auto& command : commands)
            hash = sha256(shell_line({hash, node, command.text}));
    return hash;
}

std::string boot_record_of(const report::Tested& tested, const platform::LabDefinition& lab) {
    return boost::json::serialize(boost::json::value_from(boot_inputs(tested, lab)));
}

Strings changed_since_boot(std::string_view boot_record, const report::Tested& tested,
                           const platform::LabDefinition& lab) {
    auto booted = boost::json::value_to<Hashes>(boost::json::parse(boot_record));
    if (lab.setup.by_node.empty())
        booted.erase(setup_entry); // A second check file for a kept lab need not repeat them.
    return differing_paths(booted, boot_inputs(tested, lab));
}

Strings written_since_boot(std::chrono::sys_seconds booted_at, const report::Tested& tested,
                           const platform::LabDefinition& lab) {
    Strings paths;
    for (const auto& [path, hash] : boot_files(tested, lab.topology)) {
        std::error_code error;
        const auto written =
            std::chrono::file_clock::to_sys(fs::last_write_time(lab.topology.folder / path, error));
        if (!error && std::chrono::floor<std::chrono::seconds>(written) > booted_at)
            paths.push_back(path);
    }
    return paths;
}

} // namespace netdryrun::workflow

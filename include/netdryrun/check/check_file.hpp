#pragma once

#include "netdryrun/check/scenario.hpp"
#include "netdryrun/platform/platform.hpp"
#include "netdryrun/topology/topology.hpp"

namespace netdryrun::check {

inline constexpr std::string_view check_file_name = "netdryrun.yml";
inline constexpr Seconds default_timeout{120};

/// A `netdryrun.yml` and the topology that it names.
struct CheckFile {
    fs::path path;      ///< As the user gave it.
    std::string sha256; ///< Of the bytes that were parsed.
    topology::Topology topology;
    std::map<std::string, const platform::Driver*> drivers; ///< By node. A node without one is left out.
    Seconds timeout = default_timeout;
    std::vector<Check> checks;
    std::vector<Scenario> scenarios;

    const platform::Driver* driver_of(const std::string& node) const;
};

/// The check file that PATH means on the command line: the file itself, or the one in that folder.
fs::path check_file_at(const fs::path& path);

/// Throws InvalidInput with every mistake in the file and its topology, or Error if it cannot be read.
CheckFile load(const fs::path& path, const topology::LoadOptions& options = {});

/// As `load`, for bytes that are already in memory.
CheckFile parse(std::string_view bytes, const fs::path& path, const topology::LoadOptions& options = {});

/// The lab that PATH means, which may also be a topology or a folder with just one. That has no checks.
CheckFile load_lab(const fs::path& path, const topology::LoadOptions& options = {});

/// As `load_lab`, but only the topology, so that a mistake among the checks is no obstacle.
CheckFile load_topology(const fs::path& path, const topology::LoadOptions& options = {});

} // namespace netdryrun::check

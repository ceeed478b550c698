#pragma once

#include "netdryrun/check/scenario.hpp"
#include "netdryrun/platform/lab_definition.hpp"
#include "netdryrun/topology/topology.hpp"

namespace netdryrun::check {

inline constexpr std::string_view check_file_name = "netdryrun.yml";
inline constexpr Seconds default_timeout{120};

/// A `netdryrun.yml`: a lab, and what must be true of it.
struct CheckFile {
    platform::LabDefinition lab;
    Seconds timeout = default_timeout;
    std::vector<Check> checks;
    std::vector<Scenario> scenarios;
    std::set<std::string> with_driver; ///< The nodes whose driver it names.
};

/// The check file that PATH means on the command line: the file itself, or the one in that folder.
fs::path check_file_at(const fs::path& path);

/// By their content, whatever their names. None if `folder` is no folder.
std::vector<fs::path> topologies_in(const fs::path& folder);

/// Throws InvalidInput with every mistake in the file and its topology, or Error if it cannot be read.
CheckFile load(const fs::path& path, const topology::LoadOptions& options = {});

/// As `load`, for bytes that are already in memory.
CheckFile parse(std::string_view bytes, const fs::path& path, const topology::LoadOptions& options = {});

/// One more entry for the file's `checks`, unless the file would refuse it.
std::optional<Check> parse_addition(const std::string& entry, const CheckFile& file);

/// The lab that PATH means, which may also be a topology or a folder with just one. That has no checks.
CheckFile load_with_any_checks(const fs::path& path, const topology::LoadOptions& options = {});

/// The topology file that PATH means, whatever that file holds.
fs::path topology_file_at(const fs::path& path, const topology::LoadOptions& options = {});

/// Gives `lab` the `setup` commands of `check_file`, if that is a check file for it. Nothing else in the file
/// has to be valid.
void take_setup(const fs::path& check_file, platform::LabDefinition& lab);

/// That lab by its topology alone, so that a mistake among the checks is no obstacle.
platform::LabDefinition load_lab(const fs::path& path, const topology::LoadOptions& options = {});

} // namespace netdryrun::check

#pragma once

#include "netdryrun/platform/importer.hpp"

/// From production's configurations to the files of a lab.
namespace netdryrun::blueprint {

inline constexpr std::string_view topology_file = "topology.clab.yml";

// Limits on the input.
inline constexpr std::size_t most_bytes = std::size_t{16} << 20U, most_files = 5'000;
inline constexpr std::size_t most_routers = 500; ///< Stubs included.
inline constexpr std::size_t most_addresses = 10'000;

struct Blueprint {
    struct File {
        std::string text;
        bool has_secrets = false;
    };
    std::map<fs::path, File> files; ///< By their paths in the lab's folder.
    platform::Notices notices;
    std::size_t routers = 0, stubs = 0, links = 0;
};

/// Throws InvalidInput with each mistake in the files, or Error.
Blueprint draw(const std::string& lab_name, const std::vector<platform::SourceFile>& sources,
               const platform::LabLimits& limits = {});

} // namespace netdryrun::blueprint

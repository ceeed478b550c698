#pragma once

#include "netdryrun/diff/snapshot.hpp"
#include "netdryrun/engine/live_lab.hpp"
#include "netdryrun/input/yaml_writer.hpp"

namespace netdryrun::workflow {

/// The checks of a baseline that no snapshot of tables gives: adjacencies, what is advertised to other ASes,
/// VNIs, and pings between hosts.
struct Survey {
    struct Check {
        const char* type;
        std::string vrf;
        std::vector<std::pair<std::string, input::YamlValue>> keys;
    };
    struct Section {
        std::string node, heading;
        std::vector<Check> checks;
    };
    std::vector<Section> sections;
    Strings left_out;
};

/// `snapshot` shows the lab at rest.
Task<Survey> survey_lab(engine::LiveLab& lab, const diff::Snapshot& snapshot);

} // namespace netdryrun::workflow

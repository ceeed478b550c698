#pragma once

#include "netdryrun/runtime/machine.hpp"

namespace netdryrun::runtime {

/// The runtime that deploys with containerlab, and runs commands with `docker exec`.
std::unique_ptr<Lab> make_containerlab(const platform::LabDefinition& definition, Machine& machine);

/// Expands a templated topology with containerlab. Throws Error.
std::string render_template(const fs::path& topology);

/// Not those that containerlab deployed by itself.
Task<std::vector<KeptLab>> kept_containerlabs(Machine& machine, Stop stop);

} // namespace netdryrun::runtime

#pragma once

#include "netdryrun/runtime/machine.hpp"

namespace netdryrun::runtime {

/// The built-in runtime: cached images, or the host's routing software and tools, in Linux namespaces.
std::unique_ptr<Lab> make_netns_lab(const platform::LabDefinition& definition, Machine& machine,
                                    bool on_lab_clock);

} // namespace netdryrun::runtime

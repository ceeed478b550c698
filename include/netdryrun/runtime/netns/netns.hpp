#pragma once

#include "netdryrun/runtime/machine.hpp"

namespace netdryrun::runtime {

/// The built-in runtime: the host's FRR and tools, in Linux namespaces.
std::unique_ptr<Lab> make_netns_lab(const check::CheckFile& file, Machine& machine);

} // namespace netdryrun::runtime

#pragma once

#include "netdryrun/platform/frr/files.hpp"
#include "netdryrun/platform/mistake.hpp"

namespace netdryrun::platform::frr {

/// The mistakes that are plausible in the file, in the order of its lines. FRR takes each without complaint,
/// unless another line contradicts it.
Mistakes mistakes_in(const ConfigFile& file);

} // namespace netdryrun::platform::frr

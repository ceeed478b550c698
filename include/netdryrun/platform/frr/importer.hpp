#pragma once

#include "netdryrun/platform/importer.hpp"

namespace netdryrun::platform::frr {

const Importer& importer();

/// A `frr.conf` that is meant to be read and edited.
std::string stub_configuration(const StubRouter& stub);

} // namespace netdryrun::platform::frr

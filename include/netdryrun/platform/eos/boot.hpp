#pragma once

#include "netdryrun/platform/image_start.hpp"

namespace netdryrun::platform::eos {

/// Finds the start-up lines that were refused, and removes the management default routes.
const ImageStart& image_start();

} // namespace netdryrun::platform::eos

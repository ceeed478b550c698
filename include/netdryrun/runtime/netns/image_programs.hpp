#pragma once

#include <string_view>

/// The programs for a node that runs its own image, as bytes.
namespace netdryrun::runtime::netns {

std::string_view launcher_program();
std::string_view probe_in_image();

} // namespace netdryrun::runtime::netns

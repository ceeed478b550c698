#pragma once

#include <string_view>

/// The probe (src/probe), as the bytes of a program.
namespace netdryrun::runtime {

/// It runs in any image.
std::string_view static_probe();

/// It needs this machine's libraries, and so can follow a lab's clock.
std::string_view dynamic_probe();

} // namespace netdryrun::runtime

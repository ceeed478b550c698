#include "netdryrun/runtime/netns/clock/timekeeper.hpp"

asm(".pushsection .rodata\n"
    "lab_clock_library_start: .incbin \"" LAB_CLOCK_LIBRARY "\"\n"
    "lab_clock_library_end:\n"
    ".popsection");
extern "C" __attribute__((visibility("hidden"))) const char lab_clock_library_start[],
    lab_clock_library_end[];

namespace netdryrun::runtime::netns::clock {

std::string_view library_image() {
    return {lab_clock_library_start, lab_clock_library_end};
}

} // namespace netdryrun::runtime::netns::clock

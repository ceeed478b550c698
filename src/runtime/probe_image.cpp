#include "netdryrun/runtime/probe_image.hpp"

asm(".pushsection .rodata\n"
    "static_probe_start: .incbin \"" PROBE "_static\"\n"
    "dynamic_probe_start: .incbin \"" PROBE "_dynamic\"\n"
    "probes_end:\n"
    ".popsection");
extern "C" __attribute__((visibility("hidden"))) const char static_probe_start[], dynamic_probe_start[],
    probes_end[];

namespace netdryrun::runtime {

std::string_view static_probe() {
    return {static_probe_start, dynamic_probe_start};
}

std::string_view dynamic_probe() {
    return {dynamic_probe_start, probes_end};
}

} // namespace netdryrun::runtime

#include "netdryrun/runtime/netns/image_programs.hpp"

asm(".pushsection .rodata\n"
    "launcher_start: .incbin \"" FOLDER "/launcher\"\n"
    "probe_in_image_start: .incbin \"" FOLDER "/probe_in_image\"\n"
    "image_programs_end:\n"
    ".popsection");
extern "C" __attribute__((visibility("hidden"))) const char launcher_start[], probe_in_image_start[],
    image_programs_end[];

namespace netdryrun::runtime::netns {

std::string_view launcher_program() {
    return {launcher_start, probe_in_image_start};
}

std::string_view probe_in_image() {
    return {probe_in_image_start, image_programs_end};
}

} // namespace netdryrun::runtime::netns

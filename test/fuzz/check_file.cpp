#include "support/files.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    using namespace netdryrun;
    static const test::LabFolder folder;
    try {
        check::parse({data, size}, folder.path("netdryrun.yml"), {.root = folder.path("").parent_path()});
    } catch (const Error&) { // Any other exception, like any crash, is a finding.
    }
    return 0;
}

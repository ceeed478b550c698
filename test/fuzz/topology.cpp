#include "netdryrun/platform/table.hpp"
#include "support/files.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    using namespace netdryrun;
    static const test::LabFolder folder;
    try {
        const auto lab =
            topology::parse({data, size}, folder.path("lab.yml"), {.root = folder.path("").parent_path()});
        for (const auto& node : lab.nodes)
            if (const auto* own = platform::detect(node))
                own->declared_addresses(node);
    } catch (const Error&) { // Any other exception, like any crash, is a finding.
    }
    return 0;
}

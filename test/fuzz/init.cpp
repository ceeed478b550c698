// The input is what is given to `init`, with a form feed between files. A lab that is drawn must be valid.
#include "netdryrun/blueprint/blueprint.hpp"
#include "netdryrun/topology/topology.hpp"

using namespace netdryrun;

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    std::vector<platform::SourceFile> files;
    for (const auto text : split({data, size}, '\f'))
        files.push_back({fmt::format("r{}.txt", files.size()), std::string(text)});
    blueprint::Blueprint lab;
    try {
        lab = blueprint::draw("fuzz", files, {.has_vrfs = size % 2 == 0});
    } catch (const Error&) {
        return 0;
    }
    topology::parse(lab.files.at(blueprint::topology_file).text, "/lab/topology.clab.yml",
                    {.allow_missing_files = true});
    return 0;
}

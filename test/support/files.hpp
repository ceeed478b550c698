#pragma once

#include "netdryrun/check/check_file.hpp"

namespace netdryrun::test {

inline fs::path source_folder() {
    return NETDRYRUN_SOURCE_DIR;
}

/// Two FRR routers on a link, an SR Linux router, a plain host, and a node with no driver.
inline constexpr std::string_view mixed_topology = R"(name: unit
topology:
  nodes:
    r1: {kind: linux, image: frrouting/frr, exec: [ip addr add 10.0.0.1/24 dev eth1]}
    r2: {kind: linux, image: frrouting/frr}
    s1: {kind: nokia_srlinux}
    h1: {kind: linux, image: alpine}
    e1: {kind: cisco_xrd}
  links:
    - endpoints: [r1:eth1, r2:eth1]
)";

/// A router r1 with these keys, linked to an FRR router.
inline std::string topology_with(std::string_view keys) {
    return fmt::format("{{name: unit, topology: {{nodes: {{r1: {{{}}}, r2: {{kind: frr}}}}, "
                       "links: [{{endpoints: ['r1:eth1', 'r2:eth1']}}]}}}}",
                       keys);
}

/// A temporary folder with a topology in `lab.yml`.
class LabFolder {
public:
    explicit LabFolder(std::string_view topology = mixed_topology) { write("lab.yml", topology); }

    fs::path path(const std::string& name) const { return folder_.path() / name; }

    fs::path write(const std::string& name, std::string_view content) const {
        fs::create_directories(path(name).parent_path());
        write_file(path(name), content);
        return path(name);
    }

    check::CheckFile load(std::string_view text) const { return check::load(write("netdryrun.yml", text)); }

    /// Each check is the inside of a flow mapping.
    check::CheckFile with_checks(const Strings& checks, const std::string& more = "") const {
        std::string text = "lab: lab.yml\nchecks:\n";
        for (const auto& check : checks)
            text += "  - {" + check + "}\n";
        return load(text + more);
    }

    /// What `step` throws, without this folder's path.
    std::string error_of(const std::function<void()>& step) const {
        try {
            step();
        } catch (const Error& error) {
            return replace_all(error.what(), path("").string(), "");
        }
        return "no error";
    }

private:
    TemporaryFolder folder_;
};

} // namespace netdryrun::test

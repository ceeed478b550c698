#pragma once

#include "support/device.hpp"
#include "support/files.hpp"

namespace netdryrun::test {

/// One sample of one check, as "pass: detail", "fail: detail" or "unready: reason".
inline std::string sample(const std::string& check_text, const Device& device,
                          std::string_view topology = mixed_topology) {
    const auto file = LabFolder(topology).with_checks({check_text});
    const auto& check = file.checks.front();
    try {
        const auto finding = evaluate(file, check, device);
        return (finding.passed ? "pass: " : "fail: ") + finding.detail;
    } catch (const platform::Unready& unready) {
        return std::string("unready: ") + unready.what();
    }
}

/// Likewise on a router that has these keys in its topology.
inline std::string sample_on(std::string_view node, const std::string& keys, const Device& device) {
    return sample("node: r1, " + keys, device, topology_with(node));
}

} // namespace netdryrun::test

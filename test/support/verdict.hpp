#pragma once

#include "support/device.hpp"
#include "support/files.hpp"

namespace netdryrun::test {

/// One sample of one check, as "pass: detail", "fail: detail" or "unready: reason".
inline std::string sample(const std::string& check_text, const Device& device) {
    const auto file = LabFolder().with_checks({check_text});
    const auto& check = file.checks.front();
    try {
        const auto finding = evaluate(file, check, device);
        return (finding.passed ? "pass: " : "fail: ") + finding.detail;
    } catch (const platform::Unready& unready) {
        return std::string("unready: ") + unready.what();
    }
}

} // namespace netdryrun::test

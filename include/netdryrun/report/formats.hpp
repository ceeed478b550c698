#pragma once

#include "netdryrun/report/batch.hpp"

/// A result in the forms that people and CI systems read. Names and device output stay text in each.
namespace netdryrun::report {

std::string junit(const Batch& batch);
std::string markdown(const Batch& batch);
std::string html(const Batch& batch);

/// GitHub Actions workflow commands that mark each failure at its line. Paths are relative to `workspace`.
std::string github_annotations(const Batch& batch, const fs::path& workspace);

/// A check's commands with what they printed, each cut to `most` bytes.
std::string evidence_text(const CheckResult& check, std::size_t most);

} // namespace netdryrun::report

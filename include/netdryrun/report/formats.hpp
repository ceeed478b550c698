#pragma once

#include "netdryrun/report/batch.hpp"

/// A result in the forms that people and CI systems read. Names and device output stay text in each.
namespace netdryrun::report {

std::string junit(const Batch& batch);
std::string markdown(const Batch& batch);
std::string html(const Batch& batch);

/// GitHub Actions workflow commands that mark each cause, and each other failure, at its line. Paths are
/// relative to `workspace`.
std::string github_annotations(const Batch& batch, const fs::path& workspace);

/// Commands with what they printed, each cut to `most` bytes.
std::string evidence_text(const std::vector<platform::ReplyPtr>& evidence, std::size_t most);

} // namespace netdryrun::report

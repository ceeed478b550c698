#pragma once

#include "netdryrun/base/files.hpp"
#include "netdryrun/process/task.hpp"

namespace netdryrun::workflow {

/// A repository's files at some revision, in a temporary folder. The repository itself is not touched.
class GitTree {
public:
    /// Checks out `revision` of the repository that holds `path`. Throws Error.
    Task<> check_out(std::string revision, fs::path path, Stop stop);

    /// Where a path of the work tree is in the copy.
    fs::path counterpart(const fs::path& path) const;

    /// The top of the work tree.
    const fs::path& repository() const { return repository_; }

    /// `text` with the copy's paths written as `revision:path`.
    std::string relabelled(std::string_view text) const;

private:
    fs::path top() const { return folder_.path() / "tree"; }

    TemporaryFolder folder_;
    fs::path repository_;
    std::string revision_;
};

} // namespace netdryrun::workflow

#pragma once

#include "netdryrun/process/task.hpp"
#include "netdryrun/topology/topology.hpp"

namespace netdryrun::workflow {

/// The files that some labs use, and when each was last written. They are polled, which unlike the kernel's
/// notices works on every file system, and however an editor saves.
class WatchedFiles {
public:
    /// What is written at or below `outputs` is not an edit.
    WatchedFiles(topology::LoadOptions options, const std::vector<fs::path>& outputs);

    /// Starts afresh from how the labs' files are now. Of a lab that cannot be read, those that can be told
    /// are watched, with those that it used before.
    void follow(const std::vector<fs::path>& check_files);

    std::size_t count() const { return stamps_.size(); }

    /// The files that were saved, added or removed since `follow`.
    Strings edited() const;

    /// Returns once there are some and the writing has paused, or when stopped.
    Task<> await_edit(Stop stop) const;

private:
    using Stamps = std::map<fs::path, std::pair<fs::file_time_type, std::uintmax_t>>;

    Stamps look() const;
    void stamp(const fs::path& path, Stamps& stamps) const;

    topology::LoadOptions options_;
    std::set<fs::path> outputs_, used_;
    Stamps stamps_;
};

} // namespace netdryrun::workflow

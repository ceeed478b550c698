#pragma once

#include "netdryrun/process/child.hpp"

#include <boost/process/v2/process.hpp>

#include <spawn.h>

namespace netdryrun::process {

/// Starts a program in a new session, with these three descriptors and no other. Boost's own launcher forks,
/// which is slow for a large parent and re-registers every open descriptor.
class SpawnLauncher {
public:
    SpawnLauncher(int input, int output, int errors);
    SpawnLauncher(const SpawnLauncher&) = delete;
    SpawnLauncher& operator=(const SpawnLauncher&) = delete;
    ~SpawnLauncher();

    /// Throws Error.
    boost::process::v2::process operator()(const boost::asio::any_io_executor& executor,
                                           const Program& program);

private:
    posix_spawn_file_actions_t actions_{};
    posix_spawnattr_t attributes_{};
};

/// Reaps the members of a group that has been killed, as they die, and then calls `when_gone`.
void reap_group(
    const boost::asio::any_io_executor& executor, pid_t group, std::function<void()> when_gone = [] {});

} // namespace netdryrun::process

#pragma once

#include "netdryrun/base/files.hpp"
#include "netdryrun/process/descriptor.hpp"
#include "netdryrun/process/task.hpp"

/// Locks between tasks and between processes. A lock lasts as long as its descriptor.
namespace netdryrun::process {

enum class Access { shared, exclusive };

/// Throws Error if the file cannot be opened, or when stopped.
Task<Descriptor> lock_file(fs::path path, Access access, Stop stop);

bool is_locked(const fs::path& path);

} // namespace netdryrun::process

#include "netdryrun/process/file_lock.hpp"

#include "netdryrun/base/error.hpp"
#include "netdryrun/process/sync.hpp"

#include <fcntl.h>
#include <sys/file.h>

namespace netdryrun::process {

Task<Descriptor> lock_file(fs::path path, Access access, Stop stop) {
    constexpr Seconds retry_delay{0.05};
    Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    while (!file || flock(file.get(), (access == Access::shared ? LOCK_SH : LOCK_EX) | LOCK_NB) != 0) {
        if (errno != EWOULDBLOCK || stop.stop_requested())
            throw Error("cannot lock {}: {}", path.string(), std::strerror(errno));
        co_await pause(retry_delay, stop);
    }
    co_return file;
}

bool is_locked(const fs::path& path) {
    const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    return file && flock(file.get(), LOCK_SH | LOCK_NB) != 0;
}

} // namespace netdryrun::process

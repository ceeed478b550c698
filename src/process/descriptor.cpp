#include "netdryrun/process/descriptor.hpp"

#include "netdryrun/base/error.hpp"

#include <array>
#include <cstring>

#include <fcntl.h>

namespace netdryrun::process {

Pipe::Pipe() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0)
        throw Error("cannot make a pipe: {}", std::strerror(errno));
    reader = Descriptor(ends[0]);
    writer = Descriptor(ends[1]);
}

} // namespace netdryrun::process

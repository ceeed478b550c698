#include "netdryrun/runtime/netns/command_log.hpp"

#include "netdryrun/base/files.hpp"
#include "netdryrun/base/text.hpp"
#include "netdryrun/runtime/netns/checked.hpp"
#include "netdryrun/runtime/netns/image_node.hpp"

#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/stat.h>
#include <sys/syscall.h>

namespace netdryrun::runtime::netns {

CommandLog::CommandLog(int node) {
    const process::Descriptor root(open(fmt::format("/proc/{}/root", node).c_str(), O_PATH | O_CLOEXEC));
    // The image's links are to lead where they do in the node.
    const open_how how{.flags = O_RDONLY | O_CLOEXEC, .resolve = RESOLVE_IN_ROOT};
    file_ = process::Descriptor(
        checked(syscall(SYS_openat2, root.get(), image_node::log, &how, sizeof how), "open a node's log"));
}

std::string CommandLog::read() const {
    struct stat status {};
    checked(fstat(file_.get(), &status), "read a node's log");
    std::string text(std::min(static_cast<std::size_t>(status.st_size), largest_input), '\0');
    text.resize(checked(pread(file_.get(), text.data(), text.size(), 0), "read a node's log"));
    return text;
}

std::string last_words_in(std::string_view log) {
    constexpr std::size_t most_lines = 3, longest = 500;
    const auto all = lines(trim(log));
    const Strings last(all.end() - static_cast<std::ptrdiff_t>(std::min(all.size(), most_lines)), all.end());
    return trim(log).empty() ? "" : ": " + one_line(join(last, "; "), longest);
}

} // namespace netdryrun::runtime::netns

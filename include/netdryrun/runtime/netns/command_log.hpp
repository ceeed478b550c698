#pragma once

#include "netdryrun/process/descriptor.hpp"

#include <string>
#include <string_view>

namespace netdryrun::runtime::netns {

/// What the command of a node with its own image prints. It stays readable when the node has ended.
class CommandLog {
public:
    /// Takes the node's first process. Throws Error.
    explicit CommandLog(int node);

    /// Throws Error.
    std::string read() const;

private:
    process::Descriptor file_;
};

/// ": " and the end of such a log on one line, or nothing if it is empty.
std::string last_words_in(std::string_view log);

} // namespace netdryrun::runtime::netns

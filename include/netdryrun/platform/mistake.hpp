#pragma once

#include "netdryrun/base/files.hpp"

#include <optional>
#include <vector>

namespace netdryrun::platform {

/// A slip that someone could make at one line of a configuration file.
struct Mistake {
    /// A line for the node's shell, and text that it prints only without the mistake.
    struct Sign {
        std::string command, output;
    };

    std::string node;
    fs::path file;
    int line = 0;
    std::string change;       ///< Such as "drops 'network 10.0.0.0/24'". It has no secret in it.
    std::string replacement;  ///< What stands in the line's place: none, one or several lines.
    std::optional<Sign> sign; ///< For a mistake whose effect no other kind of check can see.

    /// The file's text with the mistake in it.
    std::string made_in(std::string_view text) const;
};
using Mistakes = std::vector<Mistake>;

} // namespace netdryrun::platform

#pragma once

#include "netdryrun/platform/script.hpp"

/// Changes to a running router's configuration, and how to take them back.
namespace netdryrun::platform::frr {

/// A line of a running configuration.
struct RunningLine {
    Strings blocks; ///< The lines that open the blocks that it is in, from the outermost.
    std::string text;

    auto operator<=>(const RunningLine&) const = default;
};
using RunningLines = std::vector<RunningLine>;

/// Those that set something, in order. FRR indents what it prints.
RunningLines running_lines(std::string_view config);

/// With `no` put in front, or taken away.
RunningLine negated(RunningLine line);

/// What to enter to get from `now` to `wanted`. Some `no` commands take none of their line's values, so each
/// further `attempt`, from 0, leaves one more word out of them.
RunningLines edits_between(const RunningLines& now, const RunningLines& wanted, std::size_t attempt);

std::string running_config(Script& script);

/// Enters each line in its blocks, and goes on past any that is refused.
void enter_regardless(const RunningLines& edits, Script& script);

/// Enters the lines as they are. Throws Error if one is refused or dropped, or if they change nothing.
void enter_strictly(const Strings& written, const Strings& daemons, Script& script);

/// Throws Error if the running configuration cannot be made the same as `saved`.
void revert_to(std::string_view saved, Script& script);

} // namespace netdryrun::platform::frr

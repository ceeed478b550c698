#pragma once

#include "netdryrun/input/problems.hpp"
#include "netdryrun/platform/frr/statements.hpp"

/// Finds configurations in text as people have it: a file, or what a terminal showed.
namespace netdryrun::platform::frr {

/// One configuration, line for line as in its file.
struct Excerpt {
    int first_line = 1;
    Strings lines;
    std::string prompted_by; ///< The router's name in the prompt before it, if there is one.

    std::string text() const { return join(lines, "\n") + '\n'; }
};

/// One for each `show running-config` in the text, without banners and prompts, or else the whole.
std::vector<Excerpt> excerpts_in(std::string_view bytes);

/// Why the excerpt is no FRR configuration, if it is not. The problem has no file.
std::optional<input::Problem> why_not_frr(const Excerpt& excerpt);

} // namespace netdryrun::platform::frr

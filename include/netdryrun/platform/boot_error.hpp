#pragma once

#include "netdryrun/base/error.hpp"
#include "netdryrun/base/text.hpp"

namespace netdryrun::platform {

/// A sign that a node does not run what its files say.
struct BootError {
    std::string node;
    std::string file;   ///< As the user knows it. Empty if no file is to blame.
    int line = 0;       ///< 0 if it is not known.
    std::string what;   ///< Without file names and line numbers, so that it is the same in another lab.
    std::string cause;  ///< In the router's or the command's words, if there are any.
    Strings lost_lines; ///< Further configuration that did not take effect because of it.

    /// Whether `earlier`, from another version of the lab, is the same error and lost no less.
    bool is_covered_by(const BootError& earlier) const;

    /// "r1.conf:7: what (cause)"
    std::string str() const;
};
using BootErrors = std::vector<BootError>;

/// The error of a run that these stop.
std::string explain(const BootErrors& errors);

/// What a boot, or a part of one, has to tell.
struct BootFindings {
    BootErrors errors;
    std::vector<Warning> warnings;

    void add(const BootFindings& more);
    /// Puts the errors first, but for those at a line that has one already.
    void add_causes(BootFindings causes);
};

} // namespace netdryrun::platform

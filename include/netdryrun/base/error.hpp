#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <string>

namespace netdryrun {

/// Something that keeps a run from completing. Its text is for the user.
class Error : public std::runtime_error {
public:
    template <class... Args>
    explicit Error(fmt::format_string<Args...> format, Args&&... args)
        : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

/// Something that was given a deadline, and did not meet it.
class TimedOut : public Error {
public:
    using Error::Error;
};

/// Something the user should know that does not change the verdict.
struct Warning {
    std::string code;
    std::string node; ///< Empty when it concerns the whole lab.
    std::string text;

    std::string str() const { return node.empty() ? text : node + ": " + text; }
    bool operator==(const Warning&) const = default;
};

} // namespace netdryrun

#pragma once

#include "netdryrun/base/text.hpp"

namespace netdryrun::platform::frr {

/// A line that FRR says, by its number, that it skipped.
struct Refusal {
    enum class Kind {
        refused,
        unknown,
        log_file,           ///< A log that cannot be opened, which has no bearing on the network.
        already_so,         ///< It turns off what is off.
        unknown_to_daemon,  ///< vtysh knows it, and the daemon does not.
        after_configuration ///< An `exit` too many has ended the configuration.
    };
    int line = 0;
    Kind kind = Kind::refused;
    std::string text, reason;

    bool is_harmless() const { return kind == Kind::log_file || kind == Kind::already_so; }
    bool operator==(const Refusal&) const = default;
};

/// Something that FRR printed without a line's number, and that is not known to be harmless.
struct Remark {
    std::string text;
    bool is_complaint = false; ///< It has the form of an error.
    bool is_failure = false;   ///< It has the words of one too, and counts even if no line is missing.

    bool operator==(const Remark&) const = default;
};

/// What FRR printed or logged while it was being configured.
struct LoadLog {
    std::vector<Refusal> refusals;
    std::vector<Remark> remarks;
    bool has_failed = false; ///< It says that something failed.
    bool has_crashed = false;
};

LoadLog read_load_log(std::string_view log);

/// From FRR 9, mgmtd reads some daemons' files for them.
bool is_read_by_mgmtd(const std::string& path, std::string_view mgmtd_log);

/// What a daemon and mgmtd logged about a file that mgmtd read.
std::string joint_log(const std::string& path, std::string_view text, std::string_view own_log,
                      std::string_view mgmtd_log);

} // namespace netdryrun::platform::frr

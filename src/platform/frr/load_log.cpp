#include "netdryrun/platform/frr/load_log.hpp"

#include "netdryrun/base/files.hpp"

#include <fmt/format.h>

#include <utility>

namespace netdryrun::platform::frr {
namespace {

constexpr std::string_view mgmtd_opens_file = "reading config file";

bool has_any_of(std::string_view entry, std::initializer_list<std::string_view> signs) {
    return std::ranges::any_of(signs, [&](auto sign) { return contains(entry, sign); });
}

// FRR 8.4's own start prints one: /usr/lib/frr/frrcommon.sh: line 211: kill: ...
bool is_from_shell(std::string_view entry) {
    const auto parts = words(entry);
    return parts.size() > 1 && parts[0].ends_with(':') && parts[1] == "line";
}

// 2026/01/31 12:00:00 BGP: [T83RR-8SM5G] ...
// bgpd[30]: [T83RR-8SM5G] ...   which is what syslog leaves on the console of a container without a syslogd.
bool is_log_entry(std::string_view entry) {
    const auto first = entry.substr(0, entry.find(' '));
    return first.ends_with("]:") || (split(first, '/').size() == 3 && to_number<int>(first.substr(0, 4)));
}

// What the start scripts and vtysh say as they go. FRR's images have no vtysh.conf, and FRR 10 reports that
// as failure 11 of frr.conf.
bool is_progress(std::string_view entry) {
    return is_from_shell(entry) || entry.ends_with("] done") || entry.ends_with("processing failure: 11") ||
           has_any_of(entry, {"/vtysh.conf due to", "] sending configuration", "Waiting for children",
                              "Cannot stop ", "daemon binary not installed", "skipping config apply",
                              "watchfrr_options"});
}

// What FRR says while it awaits something: a line further down, a route, or a lock that vtysh tries again
// for.
bool tells_of_waiting(std::string_view entry) {
    return has_any_of(entry, {"The route-map '", "No Path to RP", "dependent config not fully available",
                              "to take effect", "will take effect only", "Changes will be applied",
                              "datastore locked by another session"});
}

// What else it says of a line that it has taken.
bool is_advice(std::string_view entry) {
    return entry.starts_with("can't open logfile") || // vtysh goes on to give the line.
           has_any_of(entry, {"deprecated", "on an interface instead", "Reference bandwidth is changed",
                              "ensure reference bandwidth", "cho mode works", "nothing to do here",
                              "debugging is o", "Successfully added", " pacing", "forget to save",
                              "larger than 1/3 of the holdtime", "Automatically reducing", "Enabled PIM SM",
                              "Same network configuration exists", "this version can advertise",
                              "implement default-originate for IPv6", "so use with care"});
}

bool tells_of_failure(std::string_view entry) {
    return has_any_of(lower(entry),
                      {"not ", "n't ", "no ", "invalid", "malformed", "error", "fail", "unknown", "unable",
                       "must", "refus", "reject", "ignor", "wrong", "first", "already"});
}

// What comes with the reason for a failed transaction.
bool frames_reason(std::string_view entry) {
    return entry.starts_with("- ") ||
           has_any_of(entry, {"Error type: ", "dynamically grouped", "YANG error(s)"});
}

// vtysh:     line 17: % Unknown command[25]:  nieghbor foo
//            line 16: Failure to communicate[13] to bgpd, line:  neighbor 10.0.0.7 route-map X in
// A daemon:  ... No such command on config line 3:  nieghbor foo
std::optional<Refusal> parse_refusal(std::string_view entry) {
    using Kind = Refusal::Kind;
    constexpr std::string_view from_daemon = " on config line ", from_vtysh = "line ";
    const auto daemon_at = entry.find(from_daemon), vtysh_at = entry.find(from_vtysh);
    const bool is_daemon = daemon_at != std::string_view::npos;
    if (vtysh_at == std::string_view::npos || is_from_shell(entry))
        return std::nullopt;
    auto rest = entry.substr(is_daemon ? daemon_at + from_daemon.size() : vtysh_at + from_vtysh.size());
    const auto colon = rest.find(": ");
    const auto number = to_number<int>(rest.substr(0, colon));
    if (!number || colon == std::string_view::npos)
        return std::nullopt;
    rest.remove_prefix(colon + 2);
    if (is_daemon && contains(entry, "No such command"))
        return Refusal{*number, Kind::unknown, one_line(rest), "unknown command"};
    if (is_daemon)
        return Refusal{*number, Kind::refused, one_line(rest), ""};

    const auto text_at = rest.find(": ");
    if (text_at == std::string_view::npos)
        return std::nullopt;
    const auto verdict = rest.substr(0, text_at);
    Refusal refusal{.line = *number, .text = one_line(rest.substr(text_at + 2))};
    if (verdict.starts_with('%'))
        refusal.reason = lower(trim(verdict.substr(1, verdict.find('[') - 1)));
    // In brackets is vtysh's mode, where 3 is the one outside the configuration, or else the daemon's status.
    if ((verdict.starts_with('%') && verdict.ends_with("[3]")) ||
        refusal.text == "early exit from config file")
        refusal.kind = Kind::after_configuration;
    else if (refusal.reason == "unknown command")
        refusal.kind = Kind::unknown;
    else if (verdict.starts_with("Failure to communicate[2]"))
        refusal.kind = Kind::unknown_to_daemon;
    return refusal;
}

// The reason for a failed transaction, which covers many lines and names none.
std::optional<std::string_view> reason_for_transaction(std::string_view entry) {
    for (const std::string_view sign :
         {"Error description: ", "failed to edit candidate", "Failed to validate configs"}) {
        if (const auto at = entry.find(sign); at != std::string_view::npos) {
            const auto reason = entry.substr(sign.ends_with(' ') ? at + sign.size() : at);
            const auto quoted = split(reason, '\'');
            return contains(reason, "err: '") ? quoted[1] : reason;
        }
    }
    return std::nullopt;
}

bool opens(std::string_view mgmtd_entry, const fs::path& file) {
    return contains(mgmtd_entry, mgmtd_opens_file) && mgmtd_entry.ends_with("/" + file.filename().string());
}

} // namespace

LoadLog read_load_log(std::string_view log) {
    LoadLog read;
    bool follows_remark = false, follows_failure = false;
    for (const auto line : lines(log)) {
        const auto entry = trim(line);
        if (auto refusal = parse_refusal(entry)) {
            if (refusal->kind == Refusal::Kind::refused && refusal->text.starts_with("log file "))
                refusal = {refusal->line, Refusal::Kind::log_file, refusal->text, "it cannot be opened"};
            // A daemon gives its reason just before vtysh gives the line.
            if (std::exchange(follows_remark, false) && refusal->reason.empty() && !is_log_entry(entry)) {
                refusal->reason = read.remarks.back().text;
                read.remarks.pop_back();
            }
            if (refusal->text.starts_with("no ") &&
                contains(refusal->reason, "Graceful Restart command used is not valid"))
                refusal->kind = Refusal::Kind::already_so;
            read.refusals.push_back(std::move(*refusal));
        } else if (has_any_of(entry, {"closing connection to", "state -> down : read returned EOF",
                                      "state -> down : unexpected read error", "Received signal "})) {
            read.has_crashed = true;
        } else if (const auto reason = reason_for_transaction(entry);
                   reason && !reason->ends_with("error(s):")) {
            read.remarks.push_back({one_line(*reason), true, true});
            follows_failure = false;
        } else if (entry.starts_with("YANG path: ") && !read.remarks.empty()) {
            read.remarks.back().text += " At " + one_line(split(split(entry, '/').back(), '"').front());
        } else if (contains(entry, "restart all process") && contains(entry, "non-zero status")) {
            read.has_failed = true;
        } else if (entry.empty() || is_log_entry(entry) || is_progress(entry) || tells_of_waiting(entry) ||
                   is_advice(entry) || frames_reason(entry)) {
            continue;
        } else if (has_any_of(entry, {"% Configuration failed", "% Failed to edit", "processing failure"})) {
            read.has_failed = true;
            follows_failure = entry.starts_with('%');
        } else {
            const bool is_marked = line.starts_with('%'), is_reason = std::exchange(follows_failure, false);
            read.remarks.push_back({.text = one_line(entry.substr(is_marked ? 1 : 0)),
                                    .is_complaint = is_marked || is_reason,
                                    .is_failure = (is_marked && tells_of_failure(entry)) || is_reason});
            follows_remark = true;
        }
    }
    return read;
}

bool is_read_by_mgmtd(const std::string& path, std::string_view mgmtd_log) {
    return std::ranges::any_of(lines(mgmtd_log), [&](auto entry) { return opens(entry, path); });
}

std::string joint_log(const std::string& path, std::string_view text, std::string_view own_log,
                      std::string_view mgmtd_log) {
    // zebra reads its file as well, and each of the two skips the other's commands.
    const bool is_read_twice = fs::path(path).stem() == "zebra";
    const auto is_left_to = [&](const LoadLog& other, const Refusal& refusal) {
        return is_read_twice && refusal.kind == Refusal::Kind::unknown && !is_in(refusal, other.refusals);
    };
    const auto by_daemon = read_load_log(own_log), by_mgmtd = read_load_log(mgmtd_log);
    std::string log;
    for (const auto entry : lines(own_log))
        if (const auto refusal = parse_refusal(entry); !refusal || !is_left_to(by_mgmtd, *refusal))
            log += fmt::format("{}\n", entry);

    // mgmtd lists the refused lines of all files at the end, without their names.
    const auto file_lines = lines(text);
    const auto is_in_file = [&](const Refusal& refusal) {
        const auto index = static_cast<std::size_t>(refusal.line) - 1;
        return index < file_lines.size() && one_line(file_lines[index]) == refusal.text;
    };
    bool is_reading_it = false;
    for (const auto entry : lines(mgmtd_log)) {
        if (contains(entry, mgmtd_opens_file))
            is_reading_it = opens(entry, path);
        const auto refusal = parse_refusal(entry);
        if (refusal ? is_in_file(*refusal) && !is_left_to(by_daemon, *refusal) : is_reading_it)
            log += fmt::format("{}\n", entry);
    }
    return log;
}

} // namespace netdryrun::platform::frr

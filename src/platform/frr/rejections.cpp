#include "netdryrun/platform/frr/rejections.hpp"

#include "netdryrun/platform/frr/files.hpp"

namespace netdryrun::platform::frr {
namespace {

struct Rejection {
    int line = 0;
    std::string reason, text;

    bool operator==(const Rejection&) const = default;
};

constexpr std::string_view mgmtd_opens_file = "reading config file";

// FRR 8.4's own start prints one: /usr/lib/frr/frrcommon.sh: line 211: kill: ...
bool is_from_shell(std::string_view entry) {
    const auto parts = words(entry);
    return parts.size() > 1 && parts[0].ends_with(':') && parts[1] == "line";
}

// vtysh:     line 17: % Unknown command[25]:  nieghbor foo
//            line 16: Failure to communicate[13] to bgpd, line:  neighbor 10.0.0.7 route-map X in
// A daemon:  ... No such command on config line 3:  nieghbor foo
std::optional<Rejection> parse_rejection(std::string_view entry, std::string_view entry_before) {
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
    if (is_daemon)
        return Rejection{*number, contains(entry, "No such command") ? "unknown command" : "refused",
                         one_line(rest)};
    const auto text_at = rest.find(": ");
    if (text_at == std::string_view::npos)
        return std::nullopt;
    auto reason = rest.starts_with('%') ? rest.substr(0, rest.find_first_of("[:")) : entry_before;
    reason = reason.starts_with('%') ? reason.substr(1) : "refused";
    return Rejection{*number, lower(one_line(reason)), one_line(rest.substr(text_at + 2))};
}

std::vector<Rejection> rejections_in(std::string_view log) {
    std::vector<Rejection> rejections;
    std::string_view before;
    for (const auto entry : lines(log))
        if (auto rejection = parse_rejection(entry, std::exchange(before, entry)))
            rejections.push_back(std::move(*rejection));
    return rejections;
}

bool opens(std::string_view mgmtd_entry, const fs::path& file) {
    return contains(mgmtd_entry, mgmtd_opens_file) && mgmtd_entry.ends_with("/" + file.filename().string());
}

std::string as_the_user_knows_it(const topology::Node& node, const std::string& path) {
    const auto file =
        node.startup_config.empty() || !is_own_kind(node.kind) ? node.bound_file(path) : node.startup_config;
    if (!file)
        return path;
    const auto here = fs::current_path();
    return (is_within(*file, here) ? file->lexically_relative(here) : *file).string();
}

} // namespace

void note_rejected_lines(const topology::Node& node, const std::string& path, std::string_view log,
                         BootErrors& errors) {
    const auto shown = as_the_user_knows_it(node, path);
    const auto note = [&](int line, const std::string& what, const std::string& why) {
        const BootError error{node.name, shown, line, "FRR rejected " + what, why};
        // FRR 10 reports a line once for each daemon.
        if (std::ranges::none_of(errors, [&](const BootError& known) {
                return known.file == error.file && known.line == line && known.what == error.what;
            }))
            errors.push_back(error);
    };
    const auto rejections = rejections_in(log);
    for (const auto& rejection : rejections)
        note(rejection.line, "'" + rejection.text + "'", rejection.reason);
    // A daemon that crashes on its configuration is restarted without it, and may have said nothing.
    for (const auto* sign : {"closing connection to", "state -> down : read returned EOF",
                             "state -> down : unexpected read error", "Received signal "}) {
        if (contains(log, sign)) {
            note(0, "part of the file", "a daemon died while it was loading");
            break;
        }
    }
    // Lines that are applied as one transaction fail without a line number.
    for (const auto* sign :
         {"Error description:", "% Configuration failed", "% Failed to edit", "processing failure",
          "Failed to validate configs", "failed to edit candidate"}) {
        if (const auto at = log.find(sign);
            at != std::string_view::npos && (rejections.empty() || sign[0] == 'E')) {
            for (auto next = at; next != std::string_view::npos; next = log.find(sign, next + 1))
                note(0,
                     fmt::format("part of the file: {}",
                                 one_line(log.substr(next, log.find('\n', next) - next))),
                     "no line is given");
            break;
        }
    }
}

bool is_read_by_mgmtd(const std::string& path, std::string_view mgmtd_log) {
    return std::ranges::any_of(lines(mgmtd_log), [&](auto entry) { return opens(entry, path); });
}

std::string joint_log(const std::string& path, std::string_view text, std::string_view own_log,
                      std::string_view mgmtd_log) {
    // zebra reads its file as well, and each of the two skips the other's commands.
    const bool is_read_twice = fs::path(path).stem() == "zebra";
    const auto is_left_to = [&](const std::vector<Rejection>& by_other, const Rejection& rejection) {
        return is_read_twice && rejection.reason == "unknown command" &&
               std::ranges::find(by_other, rejection) == by_other.end();
    };
    const auto by_daemon = rejections_in(own_log), by_mgmtd = rejections_in(mgmtd_log);
    std::string log;
    for (const auto entry : lines(own_log))
        if (const auto rejection = parse_rejection(entry, "");
            !rejection || !is_left_to(by_mgmtd, *rejection))
            log += fmt::format("{}\n", entry);

    // mgmtd lists the rejected lines of all files at the end, without their names.
    const auto file_lines = lines(text);
    const auto is_in_file = [&](const Rejection& rejection) {
        const auto index = static_cast<std::size_t>(rejection.line) - 1;
        return index < file_lines.size() && one_line(file_lines[index]) == rejection.text;
    };
    bool is_reading_it = false;
    for (const auto entry : lines(mgmtd_log)) {
        if (contains(entry, mgmtd_opens_file))
            is_reading_it = opens(entry, path);
        const auto rejection = parse_rejection(entry, "");
        if (rejection ? is_in_file(*rejection) && !is_left_to(by_daemon, *rejection) : is_reading_it)
            log += fmt::format("{}\n", entry);
    }
    return log;
}

bool has_refusal(std::string_view vtysh_output) {
    return std::ranges::any_of(std::array{"% Unknown command", "% Command incomplete", "% Ambiguous command",
                                          "% Configuration failed"},
                               [&](const char* sign) { return contains(vtysh_output, sign); });
}

} // namespace netdryrun::platform::frr

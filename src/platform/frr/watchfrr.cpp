#include "netdryrun/platform/frr/watchfrr.hpp"

#include "netdryrun/platform/frr/files.hpp"

namespace netdryrun::platform::frr::watchfrr {
namespace {

// A watchfrr that a script starts sends this to syslog, and so may show by its effects alone.
constexpr std::string_view starts_job = "Forked background command";

// vtysh would wait for a stopped watchfrr, so its socket is put aside. Process 1 cannot be stopped. The log
// goes through a file, since a daemon with `log stdout` would keep a pipe open.
constexpr std::string_view orderly_start_script = R"sh(
cd /var/run/frr && read -r watchfrr <watchfrr.pid && [ "$watchfrr" != 1 ] || exit
mv watchfrr.vty held.socket && kill -STOP "$watchfrr" || exit
daemons_and_jobs() {
    grep -lsE "\((DAEMONS|watchfrr.sh|vtysh)\) [^Z]|\) [^Z] $watchfrr " /proc/[0-9]*/stat | cut -d/ -f3
}
while pids=$(daemons_and_jobs); [ -n "$pids" ]; do kill -KILL $pids 2>/dev/null; done
rm -rf ./*.boot /var/tmp/frr/zebra.*
/usr/lib/frr/watchfrr.sh start all >start.log 2>&1
cat start.log && rm start.log && mv held.socket watchfrr.vty && kill -CONT "$watchfrr")sh";

bool is_interference(std::string_view entry, std::string_view earlier) {
    if (contains(entry, starts_job)) {
        // The first job is the start itself, and a daemon that could not start is rightly tried again.
        const auto failed = fmt::format("Failed to start {}!", words(entry).back());
        return contains(earlier, starts_job) && !contains(earlier, failed);
    }
    const bool ends_slow_job = contains(entry, "still running after") && contains(entry, "sending signal");
    const bool runs_twice = contains(entry, "Could not lock pid_file") && !contains(entry, "watchfrr.pid");
    return ends_slow_job || runs_twice;
}

} // namespace

Error lost_configuration() {
    return Error("{}, so configuration may be lost; run again, with less load", interfered);
}

std::optional<std::string_view> log_before_interference(std::string_view log) {
    if (!contains(log, "watchfrr"))
        return std::nullopt;
    for (const auto entry : lines(log))
        if (const std::string_view earlier(log.data(), entry.data()); is_interference(entry, earlier))
            return earlier;
    return std::nullopt;
}

bool is_in_foreground(std::string_view log) {
    return std::ranges::any_of(
        lines(log), [](auto entry) { return contains(entry, starts_job) && contains(entry, " WATCHFRR: "); });
}

std::string_view log_of_start(std::string_view log) {
    const auto job = log.find(starts_job);
    return job == std::string_view::npos ? log : log.substr(std::min(log.find('\n', job), log.size()));
}

bool can_start_again(const topology::Node& node, std::string_view log) {
    return contains(log, starts_job) && node.command.empty() && !node.has_key("stages");
}

Strings orderly_start() {
    return {"sh", "-c", replace_all(orderly_start_script, "DAEMONS", join(daemon_names(), "|"))};
}

} // namespace netdryrun::platform::frr::watchfrr

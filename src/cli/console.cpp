#include "netdryrun/cli/console.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

namespace netdryrun::cli {
namespace {

void put(std::FILE* stream, std::string_view text) {
    std::fwrite(text.data(), 1, text.size(), stream);
    std::fflush(stream);
}

std::size_t terminal_width() {
    constexpr std::size_t usual = 80, narrowest = 10;
    winsize size{};
    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col >= narrowest ? size.ws_col : usual;
}

} // namespace

Console::Console()
    : is_terminal_(isatty(STDOUT_FILENO) != 0 && environment("TERM") != "dumb"),
      has_colour_(is_terminal_ && environment("NO_COLOR").empty()) {}

void Console::say(Tone tone, std::string_view label, std::string_view text) {
    constexpr std::array codes{"0", "1;32", "1;31", "1;33", "2"};
    clear_live_line();
    auto line = printable(label);
    if (has_colour_ && tone != Tone::plain)
        line = fmt::format("\x1b[{}m{}\x1b[0m", codes.at(static_cast<std::size_t>(tone)), line);
    // A CI runner takes a line with these for a command of its own.
    line += replace_all(printable(text), "##[", "## [");
    put(stdout, (trim(line).starts_with("::") ? "> " : "") + line + '\n');
}

void Console::warn(const Warning& warning) {
    say(Tone::doubtful, "warning: ", one_line(warning.str(), 1000));
}

void Console::follow(engine::Progress& progress, const std::string& lab) {
    if (!is_terminal_)
        progress.on_phase = [this, lab](const engine::Progress& now) {
            say(one_line(lab) + ": " + one_line(now.phase));
        };
}

Task<> Console::while_showing(std::function<std::string()> status, Task<> work) {
    process::ChildStop done{Stop()};
    auto shown = process::finally(std::move(work), [&] { done.request(); });
    co_await process::both(refresh(status, done.token()), std::move(shown));
}

Task<> Console::refresh(const std::function<std::string()>& status, Stop stop) {
    constexpr Seconds period{0.2};
    const auto start = process::steady_now();
    while (is_terminal_ && !stop.stop_requested()) {
        const auto line = fmt::format("[{:.0f}s] {}", (process::steady_now() - start).count(), status());
        put(stdout, "\r" + one_line(line, terminal_width() - 1) + "\x1b[K");
        shows_live_line_ = true;
        co_await process::pause(period, stop);
    }
    clear_live_line();
}

void Console::clear_live_line() {
    if (std::exchange(shows_live_line_, false))
        put(stdout, "\r\x1b[K");
}

void Console::complain(std::string_view text) {
    put(stderr, printable(text) + '\n');
}

} // namespace netdryrun::cli

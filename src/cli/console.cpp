#include "netdryrun/cli/console.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

namespace netdryrun::cli {
namespace {

void put(std::FILE* stream, std::string_view text) {
    std::fwrite(text.data(), 1, text.size(), stream);
    std::fflush(stream);
}

struct Screen {
    std::size_t columns, rows;
};

Screen screen_size() {
    winsize size{};
    const bool is_known = ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 && size.ws_row > 0;
    return is_known ? Screen{size.ws_col, size.ws_row} : Screen{80, 24};
}

// No character takes more columns than bytes, so this cannot wrap.
std::string fitted(std::string_view indent, std::string_view text, std::size_t columns) {
    constexpr std::size_t least = 4;
    return columns > indent.size() + least ? std::string(indent) + one_line(text, columns - indent.size() - 1)
                                           : "";
}

} // namespace

Console::Console()
    : is_terminal_(isatty(STDOUT_FILENO) != 0 && environment("TERM") != "dumb"),
      has_colour_(is_terminal_ && environment("NO_COLOR").empty()) {}

void Console::say(Tone tone, std::string_view label, std::string_view text) {
    constexpr std::array codes{"0", "1;32", "1;31", "1;33", "2"};
    clear_live_lines();
    last_said_ = process::steady_now();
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

Task<> Console::while_showing(CurrentProgress progress, Task<> work) {
    process::ChildStop done{Stop()};
    auto shown = process::finally(std::move(work), [&] { done.request(); });
    co_await process::both(refresh(progress, done.token()), std::move(shown));
}

Task<> Console::refresh(const CurrentProgress& progress, Stop stop) {
    constexpr Seconds period{0.2}, longest_silence{15};
    constexpr std::size_t most_in_a_log = 4, longest_in_a_log = 300;
    const auto start = last_said_ = process::steady_now();
    while (!stop.stop_requested()) {
        const auto now = process::steady_now();
        if (is_terminal_ || now - last_said_ >= longest_silence) {
            const auto& current = progress();
            const auto headline = fmt::format("[{:.0f}s] {}", (now - start).count(), current.headline());
            if (is_terminal_) {
                draw_live_lines(headline, current);
            } else {
                say(one_line(headline));
                for (const auto& line : current.awaited(most_in_a_log))
                    say("  " + one_line(line, longest_in_a_log));
            }
        }
        co_await process::pause(period, stop);
    }
    clear_live_lines();
}

// The cursor is left at their start, so clearing them needs no count, which a resize would spoil.
void Console::draw_live_lines(const std::string& headline, const engine::Progress& progress) {
    constexpr std::size_t most_awaited = 12;
    const auto screen = screen_size();
    const auto awaited = progress.awaited(std::min(most_awaited, (screen.rows - 1) / 2));
    auto text = "\r" + fitted("", headline, screen.columns);
    for (const auto& line : awaited)
        text += "\x1b[K\r\n" + fitted("  ", line, screen.columns);
    text += "\x1b[J\r" + (awaited.empty() ? "" : fmt::format("\x1b[{}A", awaited.size()));
    if (std::exchange(live_lines_, text) != text)
        put(stdout, text);
}

void Console::clear_live_lines() {
    if (!std::exchange(live_lines_, "").empty())
        put(stdout, "\r\x1b[J");
}

void Console::complain(std::string_view text) {
    put(stderr, printable(text) + '\n');
}

} // namespace netdryrun::cli

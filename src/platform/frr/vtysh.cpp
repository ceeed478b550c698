#include "netdryrun/platform/frr/vtysh.hpp"

#include "netdryrun/net/vrf.hpp"

namespace netdryrun::platform::frr {
namespace {

// vtysh logs to its own output, as when an answer took over 5 s: "2024/01/31 10:00:00 [PHJDC-499N2]…". Such a
// line starts wherever the output had got to, even within the prompt or the echo.
void remove_log_lines(std::string& text) {
    constexpr std::string_view shape = "0000/00/00 00:00:00 [";
    const auto fits = [](char wanted, char seen) {
        return wanted == '0' ? seen >= '0' && seen <= '9' : wanted == seen;
    };
    for (auto end = text.find(" [", shape.size() - 2); end != std::string::npos;) {
        const auto start = end + 2 - shape.size(), line_end = text.find('\n', end);
        const bool is_log =
            line_end != std::string::npos && line_end > end + 13 &&
            std::ranges::equal(shape, std::string_view(text).substr(start, shape.size()), fits) &&
            text.compare(end + 7, 1, "-") == 0 && text.compare(end + 13, 1, "]") == 0;
        if (is_log)
            text.erase(start, line_end + 1 - start);
        end = text.find(" [", is_log ? std::max(start, shape.size() - 2) : end + 1);
    }
}

} // namespace

Command vtysh(std::string line) {
    static const Cli cli{
        .argv = {"sh", "-c",
                 fmt::format("unset VTYSH_PAGER; {} TERM=dumb VTYSH_HISTFILE=/dev/null exec vtysh 2>&1",
                             quick_start)},
        // It never looks again for a daemon that it did not find at its start.
        .is_cut_off =
            [](std::string_view answer) {
                return !answer.starts_with('{') && contains(answer, "is not running");
            },
        .remove_log_lines = remove_log_lines};
    return {.argv = {"vtysh", "-c", std::move(line)}, .cli = &cli};
}

Command configure(const Strings& statements) {
    Command command{{"vtysh", "-c", "configure"}};
    for (const auto& statement : statements)
        command.argv.insert(command.argv.end(), {"-c", statement});
    return command;
}

std::string scope(const std::string& vrf) {
    if (std::string_view("all").starts_with(vrf))
        throw Unready("FRR reads the VRF name '{}' as short for 'all'; rename the VRF", vrf);
    return vrf == net::default_vrf ? "" : " vrf " + vrf;
}

Pending<std::vector<std::string_view>> read_settings(std::string_view daemon, std::string_view start,
                                                     Dialogue& dialogue) {
    const auto* reply =
        dialogue.ask(vtysh(fmt::format("show running-config {} | include ^({}|end$)", daemon, start)));
    if (!reply)
        return std::nullopt;
    auto settings = lines(reply->output);
    if (settings.empty() || settings.back() != "end")
        throw Unready("{}", reply->complaint());
    settings.pop_back();
    return settings;
}

Command all_sessions_command() {
    return vtysh("show bgp vrf all neighbors json");
}

Command bgp_config_command() {
    return vtysh("show running-config bgpd");
}

} // namespace netdryrun::platform::frr

#include "netdryrun/platform/frr/vtysh.hpp"

#include "netdryrun/net/vrf.hpp"

namespace netdryrun::platform::frr {

Command vtysh(std::string line) {
    static const Cli cli{
        .argv = {"sh", "-c", "unset VTYSH_PAGER; TERM=dumb VTYSH_HISTFILE=/dev/null exec vtysh 2>&1"},
        // It never looks again for a daemon that it did not find at its start.
        .is_cut_off = [](std::string_view answer) {
            return !answer.starts_with('{') && contains(answer, "is not running");
        }};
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

Command all_sessions_command() {
    return vtysh("show bgp vrf all neighbors json");
}

Command bgp_config_command() {
    return vtysh("show running-config bgpd");
}

} // namespace netdryrun::platform::frr

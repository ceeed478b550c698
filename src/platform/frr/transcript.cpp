#include "netdryrun/platform/frr/transcript.hpp"

#include "netdryrun/input/yaml.hpp"
#include "netdryrun/platform/frr/phrase.hpp"

namespace netdryrun::platform::frr {
namespace {

// The host in "r1# show run", "r1(config)#" or "admin@r1:~$ sudo vtysh".
std::optional<std::string_view> host_in_prompt(std::string_view line) {
    const auto end = line.find_first_of("#$> ");
    if (end == std::string_view::npos || line[end] == ' ' || !is_plain_name(line.substr(0, end), "-_.@:~/()"))
        return std::nullopt;
    auto host = line.substr(0, std::min(end, line.find_first_of(":(")));
    return host.substr(host.find('@') + 1);
}

bool is_banner(std::string_view line) {
    return line.starts_with("Building configuration") || line.starts_with("Hello, this is FRRouting") ||
           line.starts_with("Copyright 1996");
}

// What other vendors' configurations, which look much alike, have and FRR's never do.
bool is_another_vendors(const Statement& statement) {
    const Phrase phrase{words(statement.text)};
    return (phrase.match("ip address ? ?") && net::Address::parse(phrase.word(3))) ||
           statement.text.ends_with(" {") ||
           statement.starts_with_any({"version", "boot-start-marker", "switchport", "no switchport",
                                      "feature", "spanning-tree", "transceiver", "management api",
                                      "set interfaces", "set system", "set protocols", "ipv4 address",
                                      "iface", "sysname"});
}

bool is_frr_command(const Statement& statement) {
    // clang-format off
    return statement.is_top_level || statement.is_exit() || (!statement.section.empty() && statement.indent > 0) ||
           statement.starts_with_any({
               "no", "ip", "ipv6", "bgp", "password", "enable", "domainname", "agentx", "smux", "router-id",
               "mpls", "zebra", "fpm", "evpn", "vni", "banner", "username", "rpki", "dump", "ptm-enable",
               "allow-external-route-update", "mac", "nhrp", "pbr", "vrrp", "configure", "conf",
               "neighbor", "network", "address-family", "redistribute", "maximum-paths", "match", "set",
               "description", "ospf", "ospf6", "area", "passive-interface", "isis", "net", "timers"});
    // clang-format on
}

} // namespace

std::vector<Excerpt> excerpts_in(std::string_view bytes) {
    const auto text = input::decode(bytes);
    const auto all = lines(text);
    const auto is_heading = [](std::string_view line) {
        return trim(line).starts_with("Current configuration");
    };
    bool is_inside = std::ranges::none_of(all, is_heading);
    std::vector<Excerpt> excerpts(is_inside ? 1 : 0);
    std::string prompted_by;
    int number = 0;
    for (const auto line : all) {
        ++number;
        const auto host = host_in_prompt(line);
        if (host)
            prompted_by = *host;
        if (is_heading(line)) {
            excerpts.push_back({number + 1, {}, prompted_by});
            is_inside = true;
        } else if (is_inside) {
            auto& excerpt = excerpts.back();
            const bool has_heading = excerpt.first_line > 1;
            is_inside = !has_heading || (!host && line != "end");
            if (excerpt.prompted_by.empty())
                excerpt.prompted_by = prompted_by;
            if (is_inside)
                excerpt.lines.emplace_back(host || is_banner(line) ? "!" : line);
        }
    }
    return excerpts;
}

std::optional<input::Problem> why_not_frr(const Excerpt& excerpt) {
    const auto text = excerpt.text();
    if (is_in('\0', text))
        return input::Problem{.message = "it is not text"};
    const auto statements = parse_statements(text);
    auto odd = std::ranges::find_if(statements, is_another_vendors);
    // A few unknown lines may be of a newer FRR, which the router itself will say.
    if (odd == statements.end() &&
        4 * std::ranges::count_if(statements, std::not_fn(is_frr_command)) > std::ssize(statements))
        odd = std::ranges::find_if_not(statements, is_frr_command);
    if (odd != statements.end())
        return input::Problem{.position = {excerpt.first_line + odd->line - 1, 0},
                              .message = fmt::format("FRR has no line like '{}'", one_line(odd->text, 60))};
    if (std::ranges::none_of(statements, &Statement::is_top_level))
        return input::Problem{.message = "it configures nothing"};
    return std::nullopt;
}

} // namespace netdryrun::platform::frr

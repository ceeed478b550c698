#include "netdryrun/platform/frr/statements.hpp"

namespace netdryrun::platform::frr {
namespace {

// FRR takes any unambiguous beginning of a keyword. These are the ones that people shorten.
Strings spelled_out(const std::vector<std::string_view>& written) {
    Strings parts(written.begin(), written.end());
    const auto complete = [&](std::size_t index, std::initializer_list<std::string_view> keywords) {
        for (const auto keyword : keywords)
            if (index < parts.size() && parts[index].size() > 1 && keyword.starts_with(parts[index]))
                parts[index] = keyword;
    };
    const std::size_t first = parts[0] == "no" ? 1 : 0;
    if (first == parts.size())
        return parts;
    if (parts[first].size() > 2 && parts[first] != "net") // That one is IS-IS's own.
        complete(first, {"interface", "neighbor", "network", "address-family", "redistribute", "description",
                         "hostname"});
    if (parts[first] == "router")
        complete(first + 1, {"bgp", "ospf", "isis"});
    else if (parts[first] == "ip" || parts[first] == "ipv6")
        complete(first + 1,
                 {"address", "prefix-list", "forwarding", parts[first] == "ip" ? "ospf" : "ospf6"});
    return parts;
}

bool opens_block(const Statement& statement) {
    const auto parts = words(statement.text);
    if (parts[0] == "interface") // OSPFv3 has `interface eth1 area 0` inside its own block.
        return parts.size() == 2 || (parts.size() == 4 && parts[2] == "vrf");
    return (parts[0] == "vrf" && parts.size() == 2) ||
           is_one_of(statement.text, {"bfd", "rpki", "mpls ldp", "segment-routing"}) ||
           statement.starts_with_any(
               {"router", "route-map", "l2vpn", "pbr-map", "nexthop-group", "key chain", "line vty"});
}

bool is_bgp_list(const Statement& statement) {
    return statement.starts_with_any(
        {"bgp as-path", "bgp community-list", "bgp extcommunity-list", "bgp large-community-list"});
}

bool stands_alone(const Statement& statement) {
    return is_bgp_list(statement) ||
           statement.starts_with_any({"ip route", "ipv6 route", "ip prefix-list", "ipv6 prefix-list",
                                      "access-list", "ipv6 access-list", "ip forwarding", "ipv6 forwarding",
                                      "ip protocol", "ip nht", "hostname", "log", "debug", "frr", "service"});
}

bool asks_for_bfd(const Statement& statement) {
    const auto parts = words(statement.text);
    if (parts[0] == "neighbor")
        return parts.size() > 2 && parts[2] == "bfd";
    return statement.starts_with_any(
               {"bfd", "ip ospf bfd", "ipv6 ospf6 bfd", "isis bfd", "ip pim bfd", "ip rip bfd"}) ||
           (statement.starts_with_any({"ip route", "ipv6 route"}) && is_in("bfd", parts));
}

// vtysh drops a line for a daemon that is not running without a word, and mgmtd even lists it as running.
std::string_view daemon_named_by(const Statement& statement) {
    static const std::vector<std::pair<std::string_view, std::vector<std::string_view>>> commands{
        {"bgpd", {"router bgp", "rpki"}},
        {"ospfd", {"router ospf", "ip ospf"}},
        {"ospf6d", {"router ospf6", "ipv6 ospf6"}},
        {"isisd", {"router isis", "ip router isis", "ipv6 router isis", "isis"}},
        {"fabricd", {"router openfabric", "ip router openfabric", "ipv6 router openfabric", "openfabric"}},
        {"ripd", {"router rip", "ip rip"}},
        {"ripngd", {"router ripng", "ipv6 ripng"}},
        {"eigrpd", {"router eigrp"}},
        {"babeld", {"router babel", "babel"}},
        {"pimd", {"router pim", "ip pim", "ip igmp", "ip msdp", "ip multicast boundary", "ip ssmpingd"}},
        {"pim6d", {"router pim6", "ipv6 pim", "ipv6 mld"}},
        {"ldpd", {"mpls ldp", "l2vpn"}},
        {"nhrpd", {"nhrp", "ip nhrp", "ipv6 nhrp", "tunnel"}},
        {"pbrd", {"pbr", "pbr-map", "pbr-policy"}},
        {"vrrpd", {"vrrp"}},
        {"pathd", {"segment-list", "policy color", "pcep"}}};
    if (asks_for_bfd(statement))
        return "bfdd";
    if (is_bgp_list(statement))
        return "bgpd";
    for (const auto& [daemon, beginnings] : commands)
        if (std::ranges::any_of(beginnings, [&](auto each) { return statement.starts_with(each); }))
            return daemon;
    return {};
}

} // namespace

bool Statement::starts_with(std::string_view first_words) const {
    return text.starts_with(first_words) &&
           (text.size() == first_words.size() || text[first_words.size()] == ' ');
}

bool Statement::starts_with_any(std::initializer_list<std::string_view> choices) const {
    return std::ranges::any_of(choices, [this](auto choice) { return starts_with(choice); });
}

const Module* module_named_by(std::string_view line) {
    static constexpr Module modules[]{{"rpki", "bgpd", "rpki"},
                                      {"bmp", "bgpd", "bmp"},
                                      {"fpm", "zebra", "dplane_fpm_nl"},
                                      {"pcep", "pathd", "pathd_pcep"},
                                      {"agentx", "zebra", "snmp"}};
    const auto parts = words(line);
    const auto* found = std::ranges::find_if(modules, [&](auto& each) { return is_in(each.keyword, parts); });
    return found == std::end(modules) ? nullptr : found;
}

Statements parse_statements(std::string_view text) {
    Statements statements;
    Statement block;
    std::string family;
    int number = 0;
    for (const auto line : split(text, '\n')) {
        ++number;
        const auto parts = words(line);
        if (parts.empty() || parts[0].starts_with('!') || parts[0].starts_with('#'))
            continue;
        Statement statement{.line = number,
                            .indent = static_cast<std::size_t>(parts[0].data() - line.data()),
                            .text = join(spelled_out(parts), " ")};
        statement.daemon = daemon_named_by(statement);
        const bool is_ldp_interface = block.daemon == "ldpd" && statement.indent > block.indent;
        const bool is_opening = opens_block(statement) && !is_ldp_interface;
        statement.is_top_level = is_opening || stands_alone(statement);
        if (statement.is_top_level) {
            block = is_opening ? statement : Statement();
            family.clear();
        } else {
            statement.section = block.text + family;
            if (statement.daemon.empty())
                statement.daemon = block.daemon;
            if (statement.starts_with_any({"address-family", "vni"}))
                family = '\n' + statement.text;
            if (statement.text == "exit" && statement.indent <= block.indent)
                block = {};
        }
        statements.push_back(std::move(statement));
    }
    return statements;
}

} // namespace netdryrun::platform::frr

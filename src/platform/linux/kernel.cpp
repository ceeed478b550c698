#include "netdryrun/platform/linux/kernel.hpp"

namespace netdryrun::platform::linux_host {
namespace {

using Words = std::vector<std::string_view>;

std::string_view word_after(const Words& parts, std::initializer_list<std::string_view> keys) {
    const auto key = std::ranges::find_first_of(parts, keys);
    return parts.end() - key > 1 ? key[1] : "";
}

std::uint64_t number_after(const Words& parts, std::string_view key) {
    return to_number<std::uint64_t>(word_after(parts, {key})).value_or(0);
}

void add_device(std::string_view line, net::Kernel& kernel) {
    const auto parts = words(line); // 5: vni10: <UP,LOWER_UP> mtu 1500 ... vxlan id 10 local 10.0.0.1 ...
    if (parts.size() < 3)
        return;
    auto& device = kernel.devices[std::string(parts[1].substr(0, parts[1].find_first_of("@:")))];
    device.is_enabled = contains(parts[2], ",UP") || contains(parts[2], "<UP");
    device.mtu = number_after(parts, "mtu");
    if (contains(line, " vrf table ") || contains(line, " vrf_slave table "))
        device.vrf_table = word_after(parts, {"table"});
    if (contains(line, " vxlan id "))
        device.tunnel = {number_after(parts, "id"), net::Address::parse(word_after(parts, {"local"})),
                         number_after(parts, "dstport")};
}

// A line of `iptables-save -c`, `nft list ruleset` or `ip rule`.
void add_drop_rule(std::string_view line, net::Kernel& kernel) {
    constexpr std::array drops{"DROP",   "REJECT",   "drop",      "drop;",
                               "reject", "prohibit", "blackhole", "unreachable"};
    constexpr std::array protocols{"tcp", "udp", "icmp", "icmpv6", "ipv6-icmp", "ospf", "89"};
    const auto parts = words(line);
    if (std::ranges::find_first_of(parts, drops) == parts.end() || contains(line, "[0:0]") ||
        word_after(parts, {"packets"}) == "0" || contains(line, "l3mdev"))
        return;
    auto& rule = kernel.drop_rules.emplace_back();
    const bool is_numbered = line.starts_with('[') || parts[0].ends_with(':'); // By a counter, or a priority.
    rule.text = join(Strings(parts.begin() + (is_numbered ? 1 : 0), parts.end()), " ");
    if (contains(line, "!") || is_in("not", parts))
        return;
    const auto conditions_end = std::ranges::find_first_of(parts, drops);
    if (const auto protocol =
            std::find_first_of(parts.begin(), conditions_end, protocols.begin(), protocols.end());
        protocol != conditions_end)
        rule.protocol = contains(*protocol, "icmp") ? "icmp" : *protocol == "89" ? "ospf" : *protocol;
    rule.port = to_number<std::uint64_t>(word_after(parts, {"--dport", "dport"}));
    rule.source = net::Prefix::parse(word_after(parts, {"-s", "saddr", "from"}));
    rule.destination = net::Prefix::parse(word_after(parts, {"-d", "daddr", "to"}));
}

} // namespace

Pending<net::Kernel> read_kernel(const net::KernelQuery& query, Dialogue& dialogue) {
    const auto* devices = dialogue.ask(Command::shell("ip -d -o link 2>/dev/null || ip -o link"));
    const auto* forwarding = dialogue.ask(
        {{"grep", "-H", ".", "/proc/sys/net/ipv4/ip_forward", "/proc/sys/net/ipv6/conf/all/forwarding"}});
    const auto* filters =
        query.with_filters
            ? dialogue.ask(Command::shell(
                  "iptables-save -c; ip6tables-save -c; nft list ruleset; ip rule; ip -6 rule"))
            : nullptr;
    if (!dialogue.wanted().empty())
        return std::nullopt;
    if (devices->status != 0)
        throw Unready("cannot list links: {}", devices->complaint());
    net::Kernel kernel{.forwards_ipv4 = !contains(forwarding->output, "/ip_forward:0"),
                       .forwards_ipv6 = !contains(forwarding->output, "/forwarding:0")};
    for (const auto line : lines(devices->output))
        add_device(line, kernel);
    if (filters)
        for (const auto line : lines(filters->output))
            add_drop_rule(line, kernel);
    return kernel;
}

Pending<bool> spread_flows(Dialogue& dialogue) {
    constexpr auto script = R"(f=/proc/sys/net/ipv4/fib_multipath_hash_policy
read -r policy <$f
[ "$policy" != 0 ] || echo 1 >$f || ip route show table all | grep -m 1 nexthop)";
    const auto* reply = dialogue.ask(Command::shell(script), Dialogue::Role::overview);
    return reply ? Pending<bool>(!reply->output.empty()) : std::nullopt;
}

std::vector<net::ConfigLine> setup_commands(const topology::Topology& topology, const topology::Node& node) {
    std::vector<net::ConfigLine> commands;
    for (const auto& exec : node.exec) {
        commands.push_back({.text = exec.text, .file = topology.shown, .line = exec.position.line});
        for (const auto& argument : exec.argv) {
            const auto file = argument.starts_with('/') ? node.bound_file(argument) : std::nullopt;
            if (!file || !fs::is_regular_file(*file))
                continue;
            const auto text = read_file(*file), shown = as_the_user_knows(*file);
            int number = 0;
            for (const auto line : split(text, '\n'))
                if (++number; !trim(line).starts_with('#'))
                    commands.push_back({.text = std::string(trim(line)), .file = shown, .line = number});
        }
    }
    return commands;
}

} // namespace netdryrun::platform::linux_host

#include "netdryrun/platform/linux/interfaces.hpp"

namespace netdryrun::platform::linux_host {

Pending<net::Interfaces> read_interfaces(Dialogue& dialogue) {
    const auto* reply =
        dialogue.ask(Command::shell("ip -o addr && { ip -all netns exec ip -o addr || true; }"));
    if (!reply)
        return std::nullopt;
    if (reply->status != 0)
        throw Unready("cannot list addresses: {}", reply->complaint());
    net::Interfaces interfaces;
    for (const auto line : lines(reply->output)) {
        const auto parts = words(line); // 2: eth1 inet 10.0.0.1/24 ...
        // Each namespace has a heading, and an older BusyBox lists the links too.
        if (parts.empty() || parts[0] == "netns:" || (parts.size() > 2 && parts[2].starts_with('<')))
            continue;
        if (parts.size() < 4 || !parts[2].starts_with("inet"))
            throw Unready("cannot list addresses: {}", one_line(line));
        const auto address = net::Address::parse(split(parts[3], '/')[0]);
        const auto network = net::Prefix::parse(parts[parts.size() > 5 && parts[4] == "peer" ? 5 : 3]);
        if (!address || !network)
            throw Unready("cannot list addresses: {}", one_line(line));
        if (interfaces.empty() || interfaces.back().name != parts[1])
            interfaces.push_back({std::string(parts[1]), {}});
        interfaces.back().addresses.push_back({*address, *network});
    }
    if (interfaces.empty())
        throw Unready("cannot list addresses: {}", reply->complaint());
    return interfaces;
}

Pending<net::Ports> read_ports(Dialogue& dialogue) {
    const auto* reply = dialogue.ask({{"ip", "-o", "link"}});
    if (!reply)
        return std::nullopt;
    if (reply->status != 0 || reply->output.empty())
        throw Unready("cannot list links: {}", reply->complaint());
    net::Ports ports;
    std::set<std::string> vrfs;
    for (const auto line : lines(reply->output)) {
        const auto parts = words(line); // 2: eth1@if7: <UP,LOWER_UP> mtu 1500 master br0 ...
        if (parts.size() < 3 || !parts[1].ends_with(':') || !parts[2].starts_with('<'))
            throw Unready("cannot list links: {}", one_line(line));
        const auto names = split(parts[1].substr(0, parts[1].size() - 1), '@');
        auto& port = ports[std::string(names.front())];
        port.has_carrier = contains(parts[2], "LOWER_UP");
        if (const auto master = std::ranges::find(parts, "master"); parts.end() - master > 1)
            port.joined_to = master[1];
        else if (names.size() > 1 && !contains(line, "link-netns") && names.back() != "NONE")
            port.joined_to = names.back();
        for (const auto property : split(line, '\\'))
            if (const auto pair = words(property);
                pair.size() == 2 && is_one_of(pair[0], {"alias", "altname"}))
                port.other_names.emplace_back(pair[1]);
        if (contains(parts[2], "NOARP,MASTER"))
            vrfs.emplace(names.front());
    }
    for (auto& [name, port] : ports)
        if (vrfs.contains(port.joined_to))
            port.joined_to.clear();
    return ports;
}

std::set<net::Address> addresses_assigned_by(std::string_view text) {
    std::set<net::Address> addresses;
    for (const auto line : lines(text)) {
        auto parts = words(line);
        std::erase_if(parts, [](auto word) { return is_one_of(word, {"-4", "-6", "add"}); });
        if (parts.size() >= 3 && is_one_of(parts[0], {"ip", "ipv6"}) &&
            is_one_of(parts[1], {"a", "addr", "address"}))
            if (const auto address = net::Address::parse(split(parts[2], '/')[0]))
                addresses.insert(*address);
    }
    return addresses;
}

std::string exec_text(const topology::Node& node) {
    std::string text;
    for (const auto& line : node.exec)
        text += line.text + '\n';
    return text;
}

} // namespace netdryrun::platform::linux_host

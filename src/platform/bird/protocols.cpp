#include "netdryrun/platform/bird/protocols.hpp"

#include "netdryrun/platform/bird/birdc.hpp"
#include "netdryrun/platform/dialogue.hpp"
#include "netdryrun/platform/json.hpp"

namespace netdryrun::platform::bird {
namespace {

std::uint64_t count_in(std::string_view text) {
    const auto number = to_number<std::uint32_t>(text);
    if (!number)
        not_understood(fmt::format("'{}' is no number", text));
    return *number;
}

const std::string& required(const Properties& properties, const char* name) {
    if (or_empty(properties, name).empty())
        not_understood(fmt::format("it has no '{}'", name));
    return properties.at(name);
}

// "2 imported, 1 filtered, 3 exported, 2 preferred"
std::uint64_t routes_that_are(std::string_view kind, std::string_view counts) {
    for (const auto part : split(counts, ','))
        if (const auto pair = words(part); pair.size() == 2 && pair[1] == kind)
            return count_in(pair[0]);
    not_understood(counts);
}

void read_counters(ChannelStatus& channel) {
    required(channel.properties, "Table");
    if (!channel.is_up() && !channel.properties.contains("Routes")) {
        required(channel.properties, "State");
        return;
    }
    channel.imported = routes_that_are("imported", required(channel.properties, "Routes"));
    channel.exported = routes_that_are("exported", required(channel.properties, "Routes"));
    // The columns are: received, rejected, filtered, ignored, accepted.
    for (const auto* row : {"Import updates", "Import withdraws", "Export updates", "Export withdraws"}) {
        const auto columns = words(required(channel.properties, row));
        channel.changes += count_in(columns.back());
        if (row[0] == 'I')
            channel.updates_received += count_in(columns.front());
    }
}

void add_detail(std::string_view line, ProtocolStatus& protocol) {
    const auto text = trim(line);
    const auto colon = text.find(':');
    if (line.starts_with("  Channel "))
        protocol.channels.push_back({std::string(text.substr(text.find(' ') + 1))});
    else if (text == "Neighbor graceful restart active")
        protocol.is_restarting_gracefully = true;
    else if (colon != std::string_view::npos)
        (protocol.channels.empty() ? protocol.properties : protocol.channels.back().properties)
            .emplace(text.substr(0, colon), trim(text.substr(colon + 1)));
}

std::string standard_state(const std::string& state) {
    if (is_one_of(state, {"Down", "Close"}))
        return "idle";
    if (state == "Passive")
        return "active";
    if (!is_one_of(state, {"Idle", "Connect", "Active", "OpenSent", "OpenConfirm", "Established"}))
        not_understood("a BGP session is " + state);
    return lower(state);
}

void note_error(const ProtocolStatus& protocol, net::Session& session) {
    const auto& error = session.last_error = or_empty(protocol.properties, "Last error");
    const auto is_any_of = [&](std::initializer_list<std::string_view> endings) {
        return std::ranges::any_of(endings, [&](auto ending) { return error.ends_with(ending); });
    };
    session.shut_down = protocol.state == "down" && error.empty();
    session.refused = is_any_of({"Bad peer AS", "Unacceptable hold time", "Role mismatch"}) &&
                      session.state != "openconfirm";
    session.reset_by_prefix_limit = is_any_of({"Route limit exceeded", "Maximum number of prefixes reached"});
    session.held_by_prefix_limit = is_any_of({"Route limit exceeded"});
    // BIRD does not count them, and forgets the error once the session is back.
    session.drops = session.reset_by_prefix_limit ? 1 : 0;
}

} // namespace

std::string ProtocolStatus::vrf() const {
    return properties.contains("VRF") ? properties.at("VRF") : std::string(net::default_vrf);
}

const ChannelStatus* ProtocolStatus::channel_for(std::string_view family) const {
    const auto found = std::ranges::find_if(
        channels, [&](const ChannelStatus& channel) { return family_of_channel(channel.name) == family; });
    return found == channels.end() ? nullptr : &*found;
}

net::Session ProtocolStatus::session() const {
    const auto neighbor = split(required(properties, "Neighbor address"), '%');
    const auto address = net::Address::parse(neighbor.front());
    if (!address)
        not_understood(neighbor.front());
    net::Session session{.vrf = vrf(),
                         .neighbor = address->str(),
                         .interface =
                             neighbor.size() > 1 && address->is_link_local() ? std::string(neighbor[1]) : "",
                         .label = name,
                         .remote_address = address,
                         .local_address = net::Address::parse(or_empty(properties, "Source address")),
                         .remote_as = count_in(required(properties, "Neighbor AS")),
                         .local_as = count_in(required(properties, "Local AS")),
                         .state = standard_state(required(properties, "BGP state"))};
    if (session.established())
        session.hold_time = Seconds(count_in(split(required(properties, "Hold timer"), '/').back()));
    else
        note_error(*this, session);
    if (channels.empty())
        not_understood("a BGP session has no channel");
    for (const auto& channel : channels) {
        session.families[family_of_channel(channel.name)] = {.negotiated =
                                                                 session.established() && channel.is_up(),
                                                             .awaits_end_of_rib = is_restarting_gracefully,
                                                             .add_path = !or_empty(properties, "RX").empty(),
                                                             .accepted = channel.imported,
                                                             .sent = channel.exported};
        session.updates_received += channel.updates_received;
    }
    return session;
}

Command list_protocols() {
    return birdc("show protocols all");
}

Protocols parse_protocols(const Outcome& listing) {
    const auto rows = answer_in(listing);
    if (listing.status != 0 || rows.size() < 2 || !rows.front().starts_with("Name ") ||
        !contains(rows.front(), " Proto "))
        throw Unready("{}", listing.complaint());
    // An empty line ends each protocol.
    if (!listing.output.ends_with("\n\n"))
        not_understood("the protocols are cut short");
    Protocols protocols;
    for (auto row = rows.begin() + 1; row != rows.end(); ++row) {
        const auto parts = words(*row);
        if (parts.empty())
            continue;
        if (row->starts_with(' ') && !protocols.empty())
            add_detail(*row, protocols.back());
        else if (parts.size() > 4 && is_one_of(parts[3], {"up", "start", "down", "stop", "flush"}))
            protocols.push_back({std::string(parts[0]), std::string(parts[1]), std::string(parts[3])});
        else
            not_understood(*row);
        protocols.back().text.append(*row).push_back('\n');
    }
    for (auto& protocol : protocols) {
        if (protocol.type == "BGP" && !protocol.properties.contains("Neighbor range"))
            required(protocol.properties, "Neighbor address");
        for (auto& channel : protocol.channels)
            if (protocol.type != "Pipe" || channel.properties.contains("Routes"))
                read_counters(channel);
    }
    return protocols;
}

std::string family_of_channel(std::string_view channel) {
    if (is_one_of(channel, {"ipv4", "ipv6"}))
        return fmt::format("{}-unicast", channel);
    if (is_one_of(channel, {"ipv4-mpls", "ipv6-mpls"}))
        return fmt::format("{}-labeled-unicast", channel.substr(0, 4));
    return std::string(channel);
}

} // namespace netdryrun::platform::bird

#include "netdryrun/platform/linux/ping.hpp"

#include "netdryrun/platform/linux/interfaces.hpp"

namespace netdryrun::platform::linux_host {
namespace {

constexpr Seconds ping_interval{0.2}; // The shortest that iputils allows without privileges.
constexpr Seconds ping_reply_wait{1};

Strings operator+(Strings left, const Strings& right) {
    left.insert(left.end(), right.begin(), right.end());
    return left;
}

Command ping_command(const Strings& launcher, const net::PingQuery& query, const Strings& binding = {}) {
    auto argv = launcher + Strings{"ping",
                                   "-c",
                                   std::to_string(query.count),
                                   "-i",
                                   fmt::format("{:g}", ping_interval.count()),
                                   "-W",
                                   fmt::format("{:g}", ping_reply_wait.count())};
    if (query.source)
        argv = argv +
               Strings{"-I", query.source->str() +
                                 (query.source->needs_zone() && !query.zone.empty() ? "%" + query.zone : "")};
    return {argv + binding + Strings{query.zoned_target()},
            ping_interval * static_cast<double>(query.count - 1) + ping_reply_wait};
}

// The kernel's answers for no route, and for unreachable, blackhole and prohibit routes, in two C libraries.
bool says_no_route(std::string_view errors) {
    for (const auto* call : {"connect: ", "sendto: ", "RTNETLINK answers: "})
        for (const auto* error : {"Network is unreachable", "Network unreachable", "No route to host",
                                  "Host is unreachable", "Invalid argument", "Permission denied"})
            if (contains(errors, std::string(call) + error))
                return true;
    return false;
}

Pending<bool> leaves_by_management(const Strings& launcher, const Strings& table, const net::PingQuery& query,
                                   Dialogue& dialogue) {
    if (dialogue.facts().management_interface.empty())
        return false;
    if (!query.zone.empty())
        return query.zone == dialogue.facts().management_interface;
    auto lookup = launcher + Strings{"ip", "route", "get", query.target.str()} + table;
    if (query.source)
        lookup = lookup + Strings{"from", query.source->str()};
    const auto* reply = dialogue.ask({lookup});
    if (!reply)
        return std::nullopt;
    if (says_no_route(reply->errors))
        return false;
    const auto route = words(reply->output);
    const auto device = std::ranges::find(route, "dev");
    if (reply->status != 0 || route.end() - device < 2)
        throw Unready("ping was not sent, as its way out is unknown: {}", reply->complaint());
    if (device[1] != dialogue.facts().management_interface)
        return false;
    if (!query.source)
        return true;
    // An IPv6 lookup accepts any source, and a bad one must not pass for a failed ping.
    const auto interfaces = read_interfaces(dialogue);
    if (!interfaces)
        return std::nullopt;
    if (!net::owns(*interfaces, *query.source))
        throw Unready("ping did not run: {} is not an address of the node", query.source->str());
    return true;
}

Pending<net::PingResult> ping_in_namespace(const Strings& launcher, const net::PingQuery& query,
                                           Dialogue& dialogue) {
    require_answerable(query);
    const auto held_back = leaves_by_management(launcher, {}, query, dialogue);
    if (held_back != false)
        return held_back ? std::optional(not_sent_by_management()) : std::nullopt;
    return ping_with(launcher, query, dialogue);
}

Pending<net::PingResult> ping_in_vrf_device(const net::PingQuery& query, Dialogue& dialogue) {
    const auto held_back = leaves_by_management({}, {"vrf", query.vrf}, query, dialogue);
    if (held_back != false)
        return held_back ? std::optional(not_sent_by_management()) : std::nullopt;
    const auto* reply = dialogue.ask(ping_command({"ip", "vrf", "exec", query.vrf}, query));
    // `ip vrf exec` needs cgroups and BPF, which a user namespace lacks. Binding to the device needs neither.
    if (reply && reply->output.empty() && !contains(reply->errors, "ping:")) {
        reply = dialogue.ask(ping_command({}, query, {"-I", query.vrf}));
        if (reply && query.source && !reply->output.empty() &&
            !contains(reply->output, "from " + query.source->str()))
            throw Unready("this ping cannot use both a source and a VRF; install iputils");
    }
    return reply ? std::optional(parse_ping(*reply, query)) : std::nullopt;
}

} // namespace

net::PingResult parse_ping(const Reply& reply, const net::PingQuery& query) {
    if (valid_utf8(reply.output).size() != reply.output.size())
        throw Unready("ping printed something that is not text");
    for (const auto line : lines(reply.output)) {
        const auto parts = words(line);
        if (parts.size() < 5 || parts[2] != "transmitted," || !contains(line, "packet loss"))
            continue;
        const auto sent = to_number<std::uint64_t>(parts[0]), replies = to_number<std::uint64_t>(parts[3]);
        if (sent != query.count || !replies || reply.status > 1)
            throw Unready("ping did not finish: {}", one_line(line));
        return {*sent, *replies, ""};
    }
    const bool gave_up = (reply.status == 1 || reply.status == 2) && !contains(reply.output, "bytes from");
    if (gave_up && says_no_route(reply.errors))
        return {0, 0, fmt::format("no route: {}", trim(split(reply.complaint(), ':').back()))};
    throw Unready("ping did not run: {}", reply.complaint());
}

net::PingResult not_sent_by_management() {
    return {0, 0, "no route: not sent, as it would leave by the management interface"};
}

void require_answerable(const net::PingQuery& query) {
    static const auto mapped = *net::Prefix::parse("::ffff:0:0/96");
    const auto target = query.target.str();
    if (query.count == 0)
        throw Unready("ping did not run: count is 0");
    if (query.target.needs_zone() && query.zone.empty())
        throw Unready("ping did not run: {0} is link-local; name its interface, as in {0}%eth1", target);
    if (mapped.contains(query.target))
        throw Unready("ping did not run: {} is IPv4-mapped, which no node answers; use the IPv4 address",
                      target);
    if (target == "255.255.255.255")
        throw Unready("ping did not run: {} is the broadcast address", target);
}

Pending<net::PingResult> ping_with(const Strings& launcher, const net::PingQuery& query, Dialogue& dialogue) {
    require_answerable(query);
    const auto* reply = dialogue.ask(ping_command(launcher, query));
    return reply ? std::optional(parse_ping(*reply, query)) : std::nullopt;
}

Pending<net::PingResult> read_ping(const net::PingQuery& query, Dialogue& dialogue) {
    if (query.vrf == net::default_vrf)
        return ping_in_namespace({}, query, dialogue);
    require_answerable(query);
    const Strings in_namespace{"ip", "netns", "exec", query.vrf};
    const auto* device = dialogue.ask({{"ip", "-d", "link", "show", "dev", query.vrf}});
    const auto* name_space = dialogue.ask({in_namespace + Strings{"true"}});
    if (!device || !name_space)
        return std::nullopt;
    if (device->status == 0 && contains(device->output, "vrf table"))
        return ping_in_vrf_device(query, dialogue);
    if (name_space->status != 0)
        throw Unready("ping did not run: VRF {} does not exist", query.vrf);
    return ping_in_namespace(in_namespace, query, dialogue);
}

} // namespace netdryrun::platform::linux_host

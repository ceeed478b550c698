// The kernel's own lookups. BusyBox ip cannot ask for all next hops of a route.
#include "probe.hpp"

#include <array>
#include <cstring>
#include <filesystem>
#include <memory>
#include <optional>

#include <fcntl.h>
#include <ifaddrs.h>
#include <linux/rtnetlink.h>
#include <net/if.h>
#include <sys/ioctl.h>

namespace netdryrun::probe {
namespace {

using Attributes = std::map<int, std::string>;

template <class Value>
std::string bytes_of(const Value& value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

template <class Value>
Value value_in(std::string_view bytes) {
    Value value{};
    bytes.copy(reinterpret_cast<char*>(&value), sizeof value);
    return value;
}

Attributes attributes_in(std::string_view bytes) {
    Attributes attributes;
    while (bytes.size() >= sizeof(rtattr)) {
        const auto header = value_in<rtattr>(bytes);
        attributes[header.rta_type & NLA_TYPE_MASK] =
            bytes.substr(sizeof header, header.rta_len - sizeof header);
        bytes.remove_prefix(std::min<std::size_t>(bytes.size(), RTA_ALIGN(header.rta_len)));
    }
    return attributes;
}

template <class Body>
struct Message {
    Body body{};
    Attributes attributes;
    int error = 0;
};

template <class Body>
Message<Body> ask_kernel(std::uint16_t type, std::uint16_t flags, const Message<Body>& request) {
    auto payload = bytes_of(request.body);
    for (const auto& [kind, value] : request.attributes) // All that are sent here are aligned.
        payload += bytes_of(rtattr{static_cast<std::uint16_t>(RTA_LENGTH(value.size())),
                                   static_cast<std::uint16_t>(kind)}) +
                   value;
    const nlmsghdr header{.nlmsg_len = static_cast<std::uint32_t>(NLMSG_LENGTH(payload.size())),
                          .nlmsg_type = type,
                          .nlmsg_flags = static_cast<std::uint16_t>(NLM_F_REQUEST | flags)};
    const Socket kernel(AF_NETLINK, SOCK_RAW, NETLINK_ROUTE);
    auto message = bytes_of(header) + payload;
    checked(send(kernel.get(), message.data(), message.size(), 0), "ask the kernel");
    message.resize(UINT16_MAX);
    message.resize(static_cast<std::size_t>(
        checked(recv(kernel.get(), message.data(), message.size(), 0), "ask the kernel")));
    const auto answer = std::string_view(message).substr(sizeof header);
    if (value_in<nlmsghdr>(message).nlmsg_type == NLMSG_ERROR)
        return {.error = -value_in<nlmsgerr>(answer).error};
    return {value_in<Body>(answer), attributes_in(answer.substr(sizeof(Body)))};
}

// Adding any route does that. This one is to the discard prefix, and of a kind that routing daemons ignore.
void expire_ipv6_route_caches() {
    constexpr int loopback = 1;
    const Message<rtmsg> idle_route{
        {.rtm_family = AF_INET6,
         .rtm_dst_len = 128,
         .rtm_table = RT_TABLE_LOCAL,
         .rtm_protocol = RTPROT_KERNEL,
         .rtm_type = RTN_ANYCAST},
        {{RTA_DST, std::string(Endpoint("100::").bytes())}, {RTA_OIF, bytes_of(loopback)}}};
    ask_kernel(RTM_NEWROUTE, NLM_F_CREATE | NLM_F_ACK, idle_route);
    ask_kernel(RTM_DELROUTE, NLM_F_ACK, idle_route);
}

struct Lookup {
    Endpoint target;
    std::string source;
    int arrives_on = 0, leaves_by = 0;

    // IPv6 routes that share a next-hop object share its cache too. Once the route that filled it is deleted,
    // the kernel denies having the others, though it forwards by them.
    Message<rtmsg> run(unsigned flags = 0) const {
        auto route = ask(flags);
        if (route.error != ENETUNREACH || !target.is_v6() || (arrives_on == 0 && !might_socket_connect()))
            return route;
        expire_ipv6_route_caches();
        return ask(flags);
    }

    bool might_socket_connect() const {
        const Socket socket(target.family(), SOCK_DGRAM);
        socket.set(SOL_SOCKET, SO_BINDTOIFINDEX, leaves_by);
        const Endpoint own(source.empty() ? "::" : source);
        return bind(socket.get(), own.raw(), own.size()) != 0 ||
               ::connect(socket.get(), target.raw(), target.size()) == 0;
    }

    Message<rtmsg> ask(unsigned flags) const {
        const auto bits = static_cast<unsigned char>(target.bytes().size() * 8);
        Message<rtmsg> request{{.rtm_family = static_cast<unsigned char>(target.family()),
                                .rtm_dst_len = bits,
                                .rtm_flags = flags}};
        request.attributes[RTA_DST] = target.bytes();
        if (!source.empty()) {
            request.body.rtm_src_len = bits;
            request.attributes[RTA_SRC] = Endpoint(source).bytes();
        }
        for (const auto& [kind, device] : {std::pair{RTA_IIF, arrives_on}, {RTA_OIF, leaves_by}})
            if (device != 0)
                request.attributes[kind] = bytes_of(device);
        auto route = ask_kernel(RTM_GETROUTE, 0, request);
        errno = route.error;
        if (route.error != 0 && route.error != EXDEV && !means_no_route(route.error))
            checked(-1, "look up a route");
        return route;
    }
};

std::string small_file(const std::string& path) {
    std::array<char, 256> text{};
    const Socket file(open(path.c_str(), O_RDONLY));
    return read(file.get(), text.data(), text.size() - 1) > 0 ? text.data() : "";
}

std::string name_of(int device) {
    std::array<char, IF_NAMESIZE> name{};
    return if_indextoname(static_cast<unsigned>(device), name.data()) ? name.data() : "";
}

int device_named(const std::string& name) {
    return static_cast<int>(if_nametoindex(name.c_str()));
}

Attributes about_device(int device) {
    return ask_kernel(RTM_GETLINK, 0, Message<ifinfomsg>{{.ifi_index = device}}).attributes;
}

bool is_vrf(int device) {
    return attributes_in(about_device(device)[IFLA_LINKINFO])[IFLA_INFO_KIND] == std::string("vrf") + '\0';
}

// The VRF device that it is or is in, or else 0.
int vrf_of(int device) {
    while (device != 0 && !is_vrf(device))
        device = value_in<int>(about_device(device)[IFLA_MASTER]);
    return device;
}

// It may be in a VRF that is a namespace.
int find_device(const std::string& name) {
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator("/run/netns", ignored))
        if (device_named(name) == 0)
            enter_namespace(entry.path().filename());
    if (device_named(name) == 0)
        throw std::runtime_error("there is no interface " + name);
    return device_named(name);
}

std::string describe_drop(int error) {
    switch (error) {
    case ENETUNREACH:
        return "no route";
    case EHOSTUNREACH:
        return "no route, or an unreachable route";
    case EACCES:
        return "a prohibit route";
    case EXDEV:
        return "the reverse path filter";
    default:
        return "a blackhole route, or a source that is refused";
    }
}

struct Hop {
    int device = 0;
    std::optional<Endpoint> gateway;
    bool is_encapsulated = false;
};

Hop hop_from(int device, int family, Attributes attributes) {
    Hop hop{device, {}, attributes.contains(RTA_ENCAP)};
    if (attributes.contains(RTA_GATEWAY))
        hop.gateway = Endpoint(family, attributes[RTA_GATEWAY]);
    else if (attributes.contains(RTA_VIA))
        hop.gateway = Endpoint(value_in<sa_family_t>(attributes[RTA_VIA]),
                               attributes[RTA_VIA].substr(sizeof(sa_family_t)));
    return hop;
}

std::vector<Hop> hops_of(Message<rtmsg> route) {
    const int family = route.body.rtm_family;
    if (route.attributes.contains(RTA_OIF) && !route.attributes.contains(RTA_MULTIPATH))
        return {hop_from(value_in<int>(route.attributes[RTA_OIF]), family, route.attributes)};
    std::vector<Hop> hops;
    for (std::string_view rest = route.attributes[RTA_MULTIPATH]; rest.size() >= sizeof(rtnexthop);) {
        const auto next = value_in<rtnexthop>(rest);
        if ((next.rtnh_flags & RTNH_F_DEAD) == 0)
            hops.push_back(hop_from(next.rtnh_ifindex, family,
                                    attributes_in(rest.substr(sizeof next, next.rtnh_len - sizeof next))));
        rest.remove_prefix(std::min<std::size_t>(rest.size(), RTNH_ALIGN(next.rtnh_len)));
    }
    if (hops.empty())
        throw std::runtime_error("the kernel does not list the route's next hops");
    return hops;
}

// Why a frame for this neighbor would not leave, if it would not.
std::string obstacle_at(int device, const Endpoint& neighbor) {
    ifreq link{};
    name_of(device).copy(link.ifr_name, IF_NAMESIZE - 1);
    checked(ioctl(Socket(AF_INET, SOCK_DGRAM).get(), SIOCGIFFLAGS, &link), "read an interface's state");
    if ((link.ifr_flags & IFF_RUNNING) == 0)
        return "the link is down";
    if ((link.ifr_flags & IFF_LOOPBACK) != 0)
        return "it leads nowhere";
    if ((link.ifr_flags & (IFF_NOARP | IFF_POINTOPOINT)) != 0)
        return "";

    Message<ndmsg> entry{{.ndm_family = static_cast<std::uint8_t>(neighbor.family()), .ndm_ifindex = device},
                         {{NDA_DST, std::string(neighbor.bytes())}}};
    const auto is_resolved = [&] {
        return (ask_kernel(RTM_GETNEIGH, 0, entry).body.ndm_state & ~(NUD_INCOMPLETE | NUD_FAILED)) != 0;
    };
    if (is_resolved())
        return "";
    auto use = entry; // As if a packet were waiting for it.
    use.body.ndm_flags = NTF_USE;
    errno = ask_kernel(RTM_NEWNEIGH, NLM_F_CREATE | NLM_F_ACK, use).error;
    checked(-errno, "resolve " + neighbor.str());
    for (const auto deadline = Clock::now() + 1200ms; !is_resolved(); usleep(50'000))
        if (Clock::now() > deadline)
            return "it does not answer";
    return "";
}

bool forwards(const Endpoint& target, const std::string& interface) {
    return !small_file(target.is_v6() ? "/proc/sys/net/ipv6/conf/all/forwarding"
                                      : "/proc/sys/net/ipv4/conf/" + interface + "/forwarding")
                .starts_with('0');
}

constexpr std::string_view leaves_by_management = "it would leave by the management interface";

Answer describe_hop(const Hop& hop, Lookup lookup, const Origin& origin) {
    Answer answer;
    answer.with("interface", name_of(hop.device));
    if (hop.gateway)
        answer.with("gateway", hop.gateway->str());
    if (hop.is_encapsulated)
        throw std::runtime_error("the route encapsulates packets, and cannot be followed");
    if (lookup.arrives_on == 0) {
        lookup.leaves_by = hop.device;
        if (auto route = lookup.run(); route.attributes.contains(RTA_PREFSRC))
            answer.with("source", Endpoint(lookup.target.family(), route.attributes[RTA_PREFSRC]).str());
    }
    const auto obstacle = hop.device == origin.avoided_device
                              ? std::string(leaves_by_management)
                              : obstacle_at(hop.device, hop.gateway.value_or(lookup.target));
    return obstacle.empty() ? answer : answer.with("obstacle", obstacle);
}

} // namespace

std::set<int> vrfs_with(const Endpoint& address) {
    ifaddrs* first = nullptr;
    checked(getifaddrs(&first), "list addresses");
    const std::unique_ptr<ifaddrs, void (*)(ifaddrs*)> list(first, freeifaddrs);
    std::set<int> vrfs;
    for (const auto* entry = first; entry != nullptr; entry = entry->ifa_next) {
        if (entry->ifa_addr == nullptr || entry->ifa_addr->sa_family != address.family())
            continue;
        Endpoint own;
        std::memcpy(own.raw(), entry->ifa_addr, address.size());
        if (own.bytes() == address.bytes())
            vrfs.insert(vrf_of(device_named(entry->ifa_name)));
    }
    return vrfs.empty() ? std::set{0} : vrfs;
}

Origin::Origin(Options& options) : source(options["source"]) {
    if (const auto& vrf = options["vrf"]; !vrf.empty()) {
        if (is_vrf(device_named(vrf)))
            vrf_device = device_named(vrf);
        else if (!enter_namespace(vrf))
            throw std::runtime_error("VRF " + vrf + " does not exist");
    }
    avoided_device = device_named(options["avoid"]);
}

Socket Origin::open(int family, int type, int protocol) const {
    Socket socket(family, type, protocol);
    if (vrf_device != 0)
        socket.set(SOL_SOCKET, SO_BINDTOIFINDEX, vrf_device);
    if (!source.empty()) {
        const Endpoint own(source);
        checked(bind(socket.get(), own.raw(), own.size()), "send from " + source);
    }
    return socket;
}

std::string Origin::obstacle_to(const Endpoint& target) const {
    auto route = Lookup{target, source, 0, vrf_device}.run(RTM_F_FIB_MATCH);
    if (route.error != 0)
        return describe_drop(route.error);
    if (route.body.rtm_type == RTN_UNICAST && avoided_device != 0)
        for (const auto& hop : hops_of(std::move(route)))
            if (hop.device == avoided_device)
                return std::string(leaves_by_management);
    return "";
}

std::string route(Options& options) {
    const Origin origin(options);
    const auto& ingress = options["ingress"];
    const Lookup lookup{Endpoint(options["target"]), origin.source,
                        ingress.empty() ? 0 : find_device(ingress), origin.vrf_device};
    auto found = lookup.run(RTM_F_FIB_MATCH);
    if (found.error == 0 && (found.body.rtm_type == RTN_LOCAL || found.body.rtm_type == RTN_ANYCAST))
        return Answer().with_flag("local", true).str();
    if (!ingress.empty() && !forwards(lookup.target, ingress))
        return Answer().with("dropped", "forwarding is off").str();
    if (found.error != 0 || found.body.rtm_type != RTN_UNICAST)
        return Answer()
            .with("dropped", found.error != 0 ? describe_drop(found.error) : "no unicast route")
            .str();

    const auto prefix = Endpoint(found.body.rtm_family, found.attributes[RTA_DST]).str() + "/" +
                        std::to_string(found.body.rtm_dst_len);
    std::vector<Answer> hops;
    for (const auto& hop : hops_of(std::move(found)))
        hops.push_back(describe_hop(hop, lookup, origin));
    return Answer().with("prefix", prefix).with("hops", hops).str();
}

} // namespace netdryrun::probe

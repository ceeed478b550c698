#include "netdryrun/platform/bgp_terms.hpp"
#include "netdryrun/platform/json.hpp"
#include "netdryrun/platform/junos/parse.hpp"

namespace netdryrun::platform::junos::parse {
namespace {

// 10.0.0.1+179, or fe80::1%eth1.0+179, or fe80::1+179%eth1.0
std::string without_port(std::string text) {
    if (const auto port = text.find('+'); port != std::string::npos)
        text.erase(port, text.find('%', port) - port);
    return text;
}

// inet6-vpn-unicast becomes ipv6-vpn.
std::string family_name(std::string_view nlri) {
    const auto name = replace_all(replace_all(nlri, "inet6-", "ipv6-"), "inet-", "ipv4-");
    return replace_all(name, "vpn-unicast", "vpn");
}

std::string rib_name(const std::string& family, const std::string& vrf) {
    if (net::is_unicast(family))
        return table_of(vrf, family == "ipv6-unicast");
    return family == "evpn" ? "bgp.evpn.0" : "";
}

// It says in one of several elements for which families the neighbor can send, receive or both.
bool may_send_added_paths(const Element& peer) {
    return std::ranges::any_of(peer.children, [](const Element& each) {
        return each.name.starts_with("peer-addpath") &&
               !is_one_of(each.name, {"peer-addpath-not-supported", "peer-addpath-ronly-nlri"});
    });
}

void read_families(const Element& peer, net::Session& session) {
    const auto ribs = peer.all("bgp-rib");
    for (const auto nlri : words(peer.at("nlri-type-session").text)) {
        const auto name = family_name(nlri);
        session.families[name].negotiated = true;
        // Labeled paths go to the unicast table, unless they are told otherwise.
        const auto counted_as = replace_all(name, "-labeled", "");
        const auto table = rib_name(counted_as, session.vrf);
        const auto rib =
            std::ranges::find_if(ribs, [&](const Element* each) { return each->at("name").text == table; });
        if (rib == ribs.end()) {
            if (!table.empty() && counted_as == name)
                not_understood(
                    fmt::format("the session to {} has no counters for {}", session.neighbor, table));
            continue;
        }
        auto& family = session.families[counted_as];
        family.negotiated = true;
        family.accepted = *(*rib)->at("accepted-prefix-count").number();
        family.sent = (**rib)["advertised-prefix-count"].number().value_or(0);
        family.add_path = may_send_added_paths(peer);
        family.awaits_end_of_rib |= peer["peer-restart-nlri-negotiated"].has_word(nlri) &&
                                    !peer["peer-end-of-rib-received"].has_word(nlri);
    }
}

net::Session session_of(const Element& peer) {
    auto session = session_to(without_port(peer.at("peer-address").text));
    session.vrf = vrf_of(peer.at("peer-cfg-rti").text);
    session.state = read_session_state(peer.at("peer-state").text);
    session.local_address = net::Address::parse(split(without_port(peer["local-address"].text), '%').front());
    session.remote_as = read_as_number(peer.at("peer-as").text);
    session.local_as = read_as_number(peer.at("local-as").text);
    session.drops = peer["flap-count"].number().value_or(0);
    session.updates_received = peer["input-updates"].number().value_or(0);
    session.hold_time = Seconds(peer["active-holdtime"].number().value_or(0));
    if (session.established())
        read_families(peer, session);
    else if (const auto& error = peer["last-error"].text; error != "None")
        session.last_error = one_line(error);
    return session;
}

} // namespace

std::string instance_of(const std::string& vrf) {
    return vrf == net::default_vrf ? "master" : vrf;
}

std::string vrf_of(const std::string& instance) {
    // Its name goes into later commands.
    if (!is_plain_name(instance, "-_.:/"))
        not_understood("a routing instance is named " + instance);
    return instance == "master" ? std::string(net::default_vrf) : instance;
}

std::string table_of(const std::string& vrf, bool is_v6) {
    return (instance_of(vrf) == "master" ? "" : vrf + ".") + (is_v6 ? "inet6.0" : "inet.0");
}

bool is_internal(std::string_view instance) {
    return instance.starts_with("__") || instance == "mgmt_junos";
}

net::Sessions sessions(const Element& information) {
    net::Sessions result;
    for (const auto* peer : information.all("bgp-peer"))
        result.push_back(session_of(*peer));
    return result;
}

std::vector<net::Underway> unsent_updates(const Element& information) {
    std::vector<net::Underway> underway;
    for (const auto* peer : information.all("bgp-peer"))
        for (const auto* queue : peer->all("bgp-output-queue"))
            if ((*queue)["count"].number() > 0U)
                underway.push_back({"BGP has updates yet to send to " + session_of(*peer).neighbor});
    return underway;
}

} // namespace netdryrun::platform::junos::parse

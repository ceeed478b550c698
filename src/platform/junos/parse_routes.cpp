#include "netdryrun/net/community.hpp"
#include "netdryrun/platform/bgp_terms.hpp"
#include "netdryrun/platform/json.hpp"
#include "netdryrun/platform/junos/parse.hpp"

namespace netdryrun::platform::junos::parse {
namespace {

// Nothing for a table that packets are not looked up in, such as inet.3 or bgp.evpn.0.
std::optional<std::string> vrf_with(const Element& table) {
    const auto name = "." + table.at("table-name").text;
    for (const std::string_view ending : {".inet.0", ".inet6.0"})
        if (name.ends_with(ending))
            return vrf_of(name == ending ? "master" : name.substr(1, name.size() - ending.size() - 1));
    return std::nullopt;
}

net::Prefix prefix_of(const Element& destination) {
    auto text = destination.at("rt-destination").text;
    if (!contains(text, "/"))
        text += "/" + destination.at("rt-prefix-length").text;
    const auto prefix = net::Prefix::parse(text);
    if (!prefix)
        not_understood("a prefix was expected, not " + text);
    return *prefix;
}

std::string protocol_of(const Element& entry) {
    static const std::map<std::string, std::string> names{
        {"direct", "connected"}, {"ospf3", "ospf6"}, {"is-is", "isis"}, {"evpn", "bgp-evpn"}};
    const auto name = lower(entry.at("protocol-name").text);
    return names.contains(name) ? names.at(name) : name;
}

// `+` is a route that has just become active, and `@` one that `#` forwards for.
bool is_selected(const Element& entry) {
    const auto& tag = entry.at("active-tag").text;
    if (!is_one_of(tag, {"", "*", "+", "@", "-", "#"}))
        not_understood("a route is marked " + tag);
    return is_one_of(tag, {"*", "+", "@"});
}

bool is_hidden(const Element& entry) {
    return entry["rt-entry-state"].has_word("Hidden");
}

const std::string& next_hop_type(const Element& entry) {
    return (entry["nhh"] ? entry["nhh"] : entry)["nh-type"].text;
}

// A hidden route was either refused, or accepted and of no use.
bool is_refused(const Element& entry) {
    return protocol_of(entry) == "bgp" && is_hidden(entry) && !entry["bgp-rt-flag"].has_word("Accepted") &&
           (entry["hidden-reason"] ? !contains(lower(entry["hidden-reason"].text), "hop")
                                   : next_hop_type(entry) != "Unusable");
}

net::Address address_in(const Element& element) {
    return *session_to(element.text).remote_address;
}

// Without a load-balancing policy Junos lists several next hops and installs one. The extensive style says
// which: "KRT in-kernel 10.0.0.0/24 -> {10.1.1.2}".
void keep_installed(const Element& destination, std::vector<net::NextHop>& hops) {
    std::set<net::Address> installed;
    for (const auto* note : destination.all("tsi"))
        for (const auto line : lines(note->text))
            if (const auto list = line.find("-> {");
                contains(line, "KRT in-kernel") && list != std::string::npos) {
                auto text = replace_all(line.substr(list), "list:", " ");
                std::ranges::replace_if(
                    text, [](char c) { return c == '{' || c == '}' || c == ','; }, ' ');
                for (const auto word : words(text))
                    if (const auto address = net::Address::parse(word))
                        installed.insert(*address);
            }
    if (!installed.empty() && hops.size() > 1)
        std::erase_if(hops,
                      [&](const auto& hop) { return hop.address && !installed.contains(*hop.address); });
}

std::vector<net::NextHop> next_hops_of(const Element& entry) {
    if (const auto& type = next_hop_type(entry); type == "Discard" || type == "Reject")
        return {
            {.action = type == "Discard" ? net::NextHop::Action::blackhole : net::NextHop::Action::reject}};
    std::set<net::NextHop> hops;
    for (const auto* hop : entry.all("nh")) {
        net::NextHop next;
        if ((*hop)["to"])
            next.address = address_in((*hop)["to"]);
        for (const auto* way : {"nh-table", "nh-local-interface", "via"})
            if ((*hop)[way])
                next.interface = (*hop)[way].text;
        hops.insert(std::move(next));
    }
    return {hops.begin(), hops.end()};
}

net::Route route_of(const Element& entry, const Element& destination) {
    net::Route route{.protocol = protocol_of(entry), .next_hops = next_hops_of(entry)};
    if (!is_selected(entry))
        route.inactive_because = is_hidden(entry) ? "hidden" : "not selected";
    else if (entry["rt-entry-state"].has_word("NotInstall"))
        route.inactive_because = "selected, not installed";
    else
        keep_installed(destination, route.next_hops);
    return route;
}

// Square brackets alone hold the router's own AS, which is no part of the path. ([1 2]) is a confederation's
// set.
std::string as_path_text(const Element& entry) {
    const auto& effective = entry["bgp-path-attributes"]["attr-as-path-effective"]["attr-value"];
    auto text = effective ? effective.text : replace_all(entry.at("as-path").text, "AS path:", "");
    text = trim(text.substr(0, text.find('\n')));
    if (text.starts_with('['))
        text.erase(0, text.find(']') + 1);
    return replace_all(replace_all(text, "([", "["), "])", "]");
}

void read_communities(const Element& entry, net::Path& path) {
    std::set<std::string> extended;
    for (const auto* list : entry.all("communities"))
        for (const auto& community : list->children) {
            const auto text = replace_all(community.text, "large:", "");
            if (community.name == "extended-community" && text == community.text)
                extended.insert(text);
            else
                path.communities.insert(net::normalize_community(text).value_or(text));
        }
    if (!extended.empty())
        path.other_attributes["extended_communities"] = fmt::format("{}", fmt::join(extended, " "));
}

// A session to a link-local neighbor goes by its interface.
std::string neighbor_of(const Element& entry) {
    auto session = session_to(entry.at("gateway").text);
    if (session.interface.empty() && session.remote_address->is_link_local() && entry["nh"]["via"])
        return entry["nh"]["via"].text;
    return session.neighbor;
}

net::Path path_of(const Element& entry) {
    const auto& flags = entry["bgp-rt-flag"].text;
    net::Path path{.from = neighbor_of(entry),
                   .multipath = contains(flags, "Multipath"),
                   .usable = !is_hidden(entry),
                   .stale = contains(flags, "Stale"),
                   .local_pref = entry["local-preference"].number(),
                   .med = entry["metric"].number()};
    read_as_path(as_path_text(entry), path);
    read_communities(entry, path);
    if (const auto& next_hop = entry[entry["protocol-nh"] ? "protocol-nh" : "nh"]["to"])
        path.next_hops.push_back(address_in(next_hop));
    return path;
}

net::PrefixState state_of(const Element& destination) {
    net::PrefixState state;
    destination.at("rt-entry");
    for (const auto* entry : destination.all("rt-entry")) {
        if (is_refused(*entry) || protocol_of(*entry) == "multipath")
            continue;
        state.routes.push_back(route_of(*entry, destination));
        if (state.routes.back().protocol == "bgp" && (*entry)["rt-entry-state"])
            state.paths.push_back(path_of(*entry));
    }
    // They come best first. One that loses only to another protocol has no mark.
    if (const auto best = std::ranges::find_if(state.paths, &net::Path::usable); best != state.paths.end())
        best->best = true;
    // Junos has a route for each path, and other routers one for each protocol.
    std::set<std::string> seen;
    std::erase_if(state.routes, [&](const net::Route& route) {
        return !seen.insert(route.protocol).second && !route.active();
    });
    net::reconcile(state.routes, state.paths);
    return state;
}

VrfTables tables_with(const Element& information, bool (*is_wanted)(const Element& destination)) {
    VrfTables result;
    for (const auto& table : information.children) {
        if (table.name == "comment")
            continue;
        const auto vrf = vrf_with(table);
        if (!vrf)
            continue;
        auto& own = result[*vrf];
        for (const auto* destination : table.all("rt")) {
            const auto prefix = prefix_of(*destination);
            if (own.contains(prefix))
                not_understood(prefix.str() + " is listed twice");
            if (is_wanted(*destination))
                own.assign(prefix, state_of(*destination));
        }
    }
    return result;
}

} // namespace

VrfTables tables(const Element& information) {
    return tables_with(information, [](const Element& /*destination*/) { return true; });
}

VrfTables unicast_routes(const Element& information) {
    auto result = tables_with(information, [](const Element& destination) {
        return next_hop_type(destination["rt-entry"]) != "MultiRecv";
    });
    std::erase_if(result, [](const auto& entry) { return is_internal(entry.first); });
    return result;
}

std::set<net::Prefix> prefixes(const Element& information, const std::string& table) {
    std::set<net::Prefix> result;
    for (const auto* each : information.all("route-table"))
        if (each->at("table-name").text == table)
            for (const auto* destination : each->all("rt"))
                result.insert(prefix_of(*destination));
    return result;
}

bool hides_routes(const Element& information) {
    return std::ranges::any_of(information.all("route-table"), [](const Element* table) {
        return vrf_with(*table) && table->at("hidden-route-count").number() > 0U;
    });
}

} // namespace netdryrun::platform::junos::parse

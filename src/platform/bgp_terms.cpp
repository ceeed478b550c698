#include "netdryrun/platform/bgp_terms.hpp"

#include "netdryrun/net/as_path.hpp"
#include "netdryrun/platform/json.hpp"

namespace netdryrun::platform {

std::uint64_t read_as_number(std::string_view text) {
    const auto number = to_number<std::uint64_t>(net::normalize_as_path(text));
    if (!number)
        not_understood(fmt::format("an AS number was expected, not {}", text));
    return *number;
}

void read_as_path(std::string_view text, net::Path& path) {
    static const std::map<std::string, std::string> origins{{"i", "igp"}, {"e", "egp"}, {"?", "incomplete"}};
    std::string spelled;
    bool is_in_set = false;
    for (const auto word : words(text)) {
        if (const auto origin = origins.find(lower(word)); origin != origins.end()) {
            path.other_attributes["origin"] = origin->second;
            break;
        }
        if (word.find_first_not_of("0123456789.,{}()[]") != std::string_view::npos)
            not_understood(fmt::format("the AS path {}", text));
        if (!is_in_set)
            spelled += ' ';
        else if (!contains("{[,", spelled.substr(spelled.size() - 1)) && !contains("}]", word.substr(0, 1)))
            spelled += ',';
        spelled += word;
        if (const auto bracket = word.find_last_of("{}[]"); bracket != std::string_view::npos)
            is_in_set = contains("{[", word.substr(bracket, 1));
    }
    path.as_path = net::normalize_as_path(spelled);
}

std::string read_session_state(std::string_view text) {
    auto state = lower(trim(text.substr(0, text.find('('))));
    if (!is_one_of(state, {"idle", "connect", "active", "opensent", "openconfirm", "established"}))
        not_understood(fmt::format("a session is in the state {}", text));
    return state;
}

std::string family_from_camel_case(const std::string& key) {
    if (key == "l2VpnEvpn")
        return "evpn";
    std::string name;
    for (const char c : key)
        name += std::isupper(static_cast<unsigned char>(c)) != 0 ? std::string{'-', c} : std::string{c};
    return lower(name);
}

net::Session session_to(std::string_view peer) {
    const auto parts = split(peer, '%');
    net::Session session{.remote_address = net::Address::parse(parts.front())};
    if (parts.size() > 1)
        session.interface = parts.back();
    if (!session.remote_address || (parts.size() > 1 && !is_plain_name(session.interface, "-_./:")))
        not_understood(fmt::format("a neighbor's address was expected, not {}", peer));
    session.neighbor = parts.size() > 1 ? session.interface : session.remote_address->str();
    return session;
}

std::string zoned_address(const net::Session& session) {
    return session.remote_address.value().str() + (session.interface.empty() ? "" : "%" + session.interface);
}

void keep_sessions(net::Sessions& sessions, const net::SessionQuery& query) {
    std::erase_if(sessions, [&](const net::Session& session) {
        return session.vrf != query.vrf || !session.is_named(query.neighbor);
    });
}

} // namespace netdryrun::platform

#include "netdryrun/net/bgp.hpp"

#include <fmt/format.h>

namespace netdryrun::net {

SessionFamily Session::family(const std::string& name) const {
    const auto found = families.find(name);
    return found == families.end() ? SessionFamily{} : found->second;
}

bool Session::awaits_end_of_rib() const {
    return std::ranges::any_of(families, [](const auto& entry) { return entry.second.awaits_end_of_rib; });
}

bool Session::is_named(const std::string& name) const {
    return neighbor == name || interface == name || (remote_address && remote_address->str() == name);
}

std::string Session::describe_state() const {
    if (shut_down)
        return state + " (shut down)";
    return last_error.empty() ? state : fmt::format("{} ({})", state, last_error);
}

std::string session_name(const std::string& node, const Session& session) {
    return fmt::format("{} to {}{}", node, session.neighbor, in_vrf(session.vrf));
}

} // namespace netdryrun::net

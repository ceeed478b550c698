#pragma once

#include "netdryrun/net/query.hpp"
#include "netdryrun/platform/dialogue.hpp"

/// How vendors' command lines spell BGP. Each throws Unready for text that it does not know.
namespace netdryrun::platform {

/// Plain or dotted.
std::uint64_t read_as_number(std::string_view text);

/// "65001 {65002 65003} i": the AS path and, if it follows, the origin. What comes after that is left aside.
void read_as_path(std::string_view text, net::Path& path);

/// A state of BGP's state machine, in lower case.
std::string read_session_state(std::string_view text);

/// ipv4Unicast becomes ipv4-unicast.
std::string family_from_camel_case(const std::string& key);

/// A session with just its far end, which is "10.0.0.2" or "fe80::1%eth1". The latter goes by its interface,
/// since its address differs from boot to boot.
net::Session session_to(std::string_view peer);

/// What a session of this name is called in a command.
std::string zoned_address(const net::Session& session);

void keep_sessions(net::Sessions& sessions, const net::SessionQuery& query);

} // namespace netdryrun::platform

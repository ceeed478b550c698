#pragma once

#include "netdryrun/platform/json.hpp"

/// How to talk to EOS, and what it calls things.
namespace netdryrun::platform::eos {

Command cli(std::string lines);
Command show_command(std::string_view what);

/// Throws Unready, in the router's words, for an error.
Json document(const Reply& reply);

/// The VRFs in an answer, each with its part of it.
std::vector<std::pair<std::string, Json>> vrf_parts(const Reply& reply);

/// One of them. Throws Unready if it is missing.
Json vrf_part(const Reply& reply, const std::string& vrf);

bool says_bgp_is_inactive(const Reply& reply);

inline const char* ip_word(bool is_v6) {
    return is_v6 ? "ipv6" : "ip";
}

/// Ethernet1/1, for BGP's Et1/1 and for containerlab's eth1_1.
std::string full_name(std::string_view interface);

} // namespace netdryrun::platform::eos

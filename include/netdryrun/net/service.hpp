#pragma once

#include "netdryrun/net/address.hpp"

namespace netdryrun::net {

/// A port at an address.
struct Service {
    std::string protocol; ///< tcp or udp.
    Address address;
    std::uint16_t port = 0;
};

/// An attempt to reach a service.
struct Connection {
    bool was_tried = false; ///< Else the node has no route for it.
    bool is_made = false;
    std::string failure;
};

/// What keeps a service's port open for one attempt.
struct Listener {
    std::string token;    ///< Names the attempt.
    bool is_ours = false; ///< Else a program of the lab's had the port.
};

} // namespace netdryrun::net

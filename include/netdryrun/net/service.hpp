#pragma once

#include "netdryrun/net/address.hpp"

namespace netdryrun::net {

/// A port at an address.
struct Service {
    std::string protocol; ///< tcp or udp.
    Address address;
    std::uint16_t port = 0;
};

} // namespace netdryrun::net

#pragma once

#include "netdryrun/net/address.hpp"

#include <set>

namespace netdryrun::net {

/// A VXLAN network that EVPN knows.
struct Vni {
    std::string down_because; ///< Empty if it is up.
    std::set<Address> remote_vteps;
};

} // namespace netdryrun::net

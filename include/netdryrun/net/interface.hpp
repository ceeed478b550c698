#pragma once

#include "netdryrun/base/text.hpp"
#include "netdryrun/net/address.hpp"

#include <map>

namespace netdryrun::net {

struct Interface {
    struct Assignment {
        Address address;
        Prefix network;
    };
    std::string name;
    std::vector<Assignment> addresses;

    bool has(const Address& address) const {
        return std::ranges::find(addresses, address, &Assignment::address) != addresses.end();
    }
};
using Interfaces = std::vector<Interface>;

inline bool owns(const Interfaces& interfaces, const Address& address) {
    return std::ranges::any_of(interfaces,
                               [&](const Interface& interface) { return interface.has(address); });
}

struct Port {
    bool has_carrier = false;
    std::string joined_to; ///< The bridge, bond or parent interface that it is part of.
};
using Ports = std::map<std::string, Port>;

} // namespace netdryrun::net

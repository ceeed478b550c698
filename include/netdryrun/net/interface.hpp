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
    Strings other_names;   ///< Its alias and its alternative names.
};
using Ports = std::map<std::string, Port>;

/// The kernel's name for what a topology calls `written`. containerlab keeps a name that the kernel cannot
/// have, or that a vendor's image does not expect, as an alias or with '-' for '/' and ' '.
inline std::string kernel_name(const Ports& ports, const std::string& written) {
    if (ports.contains(written))
        return written;
    const auto plain = replace_all(replace_all(written, "/", "-"), " ", "-");
    for (const auto& [name, port] : ports)
        if (is_in(written, port.other_names) || is_in(plain, port.other_names))
            return name;
    return written;
}

} // namespace netdryrun::net

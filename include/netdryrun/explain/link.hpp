#pragma once

#include "netdryrun/explain/inquiry.hpp"

/// What can be wrong with a link, whatever runs over it. Each gives nothing if it finds no such fault.
namespace netdryrun::explain {

/// The interface, or the far end of its link, is down.
std::optional<Cause> link_fault(Inquiry& inquiry, const Place& place);

/// Two neighbors are in different subnets. If `exactly`, their lengths must agree too.
std::optional<Cause> subnet_fault(Inquiry& inquiry, const Place& a, const Place& b, bool is_v6,
                                  bool exactly = false);

std::optional<Cause> mtu_fault(Inquiry& inquiry, const Place& a, const Place& b);

/// What a packet filter can tell a packet by.
struct Traffic {
    std::string protocol;
    std::optional<net::Address> source, destination;
    std::optional<std::uint64_t> port;
};

/// One of the nodes has a rule that drops such traffic.
std::optional<Cause> filter_fault(Inquiry& inquiry, const Strings& nodes, const Traffic& traffic);

/// Two routers have the same ID. Each choice has it as its value.
Cause shared_router_id(const Survey& survey, const Choice& a, const Choice& b);

/// The router whose ID is the address, which it would then be expected to have. Empty if there is none.
std::string router_with_id(const Survey& survey, const net::Address& address);

} // namespace netdryrun::explain

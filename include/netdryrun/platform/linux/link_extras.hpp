#pragma once

#include "netdryrun/platform/command.hpp"

/// Taking an interface down flushes its IPv6 addresses and its routes. The kernel and a router put back their
/// own. Its extras are the rest: what `exec` lines or the user added.
namespace netdryrun::platform::linux_host {

Command list_extras(const std::string& interface);

/// The commands that add the extras in what `list_extras` printed, in an order that works.
std::vector<Strings> commands_to_restore(const std::string& interface, std::string_view listing);

} // namespace netdryrun::platform::linux_host

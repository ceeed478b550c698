#pragma once

#include "netdryrun/base/error.hpp"
#include "netdryrun/topology/topology.hpp"

/// FRR's images start it through watchfrr, which restarts any daemon that is not up after 5 s, though the
/// first start is still under way. Daemons are then killed as they load, or run twice, and configuration is
/// lost without a word.
namespace netdryrun::platform::frr::watchfrr {

inline constexpr std::string_view interfered =
    "watchfrr stepped in while FRR was starting, as it does on a busy machine";

/// The error for a start that cannot be repeated. It is no boot error, which could be allowed: nobody can
/// know what was lost.
Error lost_configuration();

/// The part of a start's log from before watchfrr interfered. Nothing if it never did.
std::optional<std::string_view> log_before_interference(std::string_view log);

/// Whether watchfrr, and so the vtysh that it runs, writes to this log. One that a script starts does not.
bool is_in_foreground(std::string_view log);

/// The log without what came before watchfrr started the daemons.
std::string_view log_of_start(std::string_view log);

/// Whether FRR has its configuration from files alone, so that starting it again loses nothing.
bool can_start_again(const topology::Node& node, std::string_view log);

/// A command that ends every daemon and starts them all while watchfrr is held. It prints the start's log.
Strings orderly_start();

} // namespace netdryrun::platform::frr::watchfrr

#pragma once

#include "netdryrun/platform/platform.hpp"

namespace netdryrun::platform {

/// In the order that detection tries them.
const std::vector<const Platform*>& all_platforms();

/// What any Linux node can do.
const Platform& plain_host();

/// The platform that the node's kind, image or files call for, or null.
const Platform* detect(const topology::Node& node);

/// Whether the node is an ordinary Linux container, whose links and routes are the kernel's.
bool is_linux(const topology::Node& node);

/// The platforms that a check file can name as a `driver`.
Strings driver_names();
const Platform* find_driver(std::string_view name);

/// Every route protocol that some platform can report.
const Strings& protocol_names();

} // namespace netdryrun::platform

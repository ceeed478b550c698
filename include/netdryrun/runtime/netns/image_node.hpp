#pragma once

/// What netdryrun adds to a node that runs its own image. The launcher includes this file.
namespace netdryrun::runtime::netns::image_node {

/// This machine's C library and its loader, so that our programs run whatever the image has, and follow the
/// lab's clock. src/launcher/CMakeLists.txt links to these paths.
inline constexpr const char* libraries = "/.host/lib";
inline constexpr const char* loader = "/.host/ld.so";

/// Every process that the run starts in the node goes through this program (src/launcher):
///
///     launch run|start TERM PROGRAM ARGUMENT...
///
/// Other nodes have it too, for a program that must change its user. With `wrap` it keeps the environment.
inline constexpr const char* launcher = "/.host/launch";
/// The working folder and then each NAME=VALUE, with a null after each.
inline constexpr const char* settings = "/.host/settings";

inline constexpr const char* digest = "/.host/digest";

/// What the node's command prints.
inline constexpr const char* log = "/var/log/cmd.log";

} // namespace netdryrun::runtime::netns::image_node

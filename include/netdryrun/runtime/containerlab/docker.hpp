#pragma once

#include "netdryrun/runtime/machine.hpp"

namespace netdryrun::runtime {

/// A container that containerlab made.
struct Container {
    std::string id, lab, node;
    fs::path deployed_file; ///< The topology file that containerlab was given.
    fs::path user_file;     ///< The one that it is a copy of, if we deployed it.
    std::string component;  ///< Its own name, if its node is a chassis with a container for each card.
};

/// Runs `docker ARGUMENTS` and gives its output. Throws Error, in one sentence that says what to do.
Task<std::string> docker(Machine& machine, Strings arguments, Stop stop);

/// Whether Docker has an `image`, a `network` or the like of this name.
Task<bool> docker_has(Machine& machine, std::string kind, std::string name);

/// Every lab's containers, running or not.
Task<std::vector<Container>> list_containers(Machine& machine, Stop stop);

Task<std::chrono::sys_seconds> creation_time(Machine& machine, const Container& container, Stop stop);

} // namespace netdryrun::runtime

#include "netdryrun/runtime/containerlab/docker.hpp"

#include "netdryrun/runtime/containerlab/topology_copy.hpp"

namespace netdryrun::runtime {
namespace {

constexpr Seconds docker_limit{120};

} // namespace

Task<std::string> docker(Machine& machine, Strings arguments, Stop stop) {
    if (!process::find_program("docker"))
        throw Error("Docker is not installed; install it, or use --runtime netns");
    process::Program program{std::move(arguments)};
    program.argv.insert(program.argv.begin(), "docker");
    auto outcome = co_await machine.run(program, docker_limit, stop);
    if (outcome.succeeded())
        co_return std::move(outcome.output);
    const auto said = lower(outcome.errors);
    if (contains(said, "permission denied"))
        throw Error(
            "this user may not use Docker; join the docker group, run as root, or use --runtime netns");
    if (contains(said, "cannot connect") || contains(said, "failed to connect") ||
        contains(said, "daemon running"))
        throw Error("Docker is not running; start it, or use --runtime netns");
    throw Error("docker {} failed: {}", program.argv[1], outcome.complaint());
}

Task<bool> docker_has(Machine& machine, std::string kind, std::string name) {
    const process::Program program{{"docker", std::move(kind), "inspect", "--", std::move(name)}};
    const auto outcome = co_await machine.run(program, docker_limit, Stop());
    co_return outcome.succeeded();
}

Task<std::vector<Container>> list_containers(Machine& machine, Stop stop) {
    std::string format = "{{.ID}}";
    for (const std::string_view label : {"containerlab", "clab-node-name", "clab-topo-file",
                                         clab::topology_label.data(), "clab-root-node-name"})
        format += fmt::format("\t{{{{.Label \"{}\"}}}}", label);
    const Strings list{"ps", "--all", "--filter", "label=containerlab", "--format", format};
    const auto output = co_await docker(machine, list, stop);
    std::vector<Container> containers;
    for (const auto line : lines(output)) {
        const auto parts = split(line, '\t');
        const Strings fields(parts.begin(), parts.end());
        if (fields.size() != 6)
            continue;
        containers.push_back({fields[0], fields[1], fields[2], fields[3], fields[4]});
        if (!fields[5].empty())
            containers.back().component = std::exchange(containers.back().node, fields[5]);
    }
    co_return containers;
}

Task<std::chrono::sys_seconds> creation_time(Machine& machine, const Container& container, Stop stop) {
    const Strings inspect{"inspect", "--format", "{{.Created}}", container.id};
    const auto utc = co_await docker(machine, inspect, stop);
    std::tm time{};
    if (strptime(utc.c_str(), "%FT%T", &time) == nullptr)
        throw Error("docker inspect gave '{}' for a time", one_line(utc));
    co_return std::chrono::sys_seconds(std::chrono::seconds(timegm(&time)));
}

} // namespace netdryrun::runtime

#include "netdryrun/runtime/netns/node_images.hpp"

namespace netdryrun::runtime::netns {

NodeImages find_images(const platform::LabDefinition& definition, ImageChoice choice,
                       const images::Cache& cache) {
    NodeImages by_node, by_name;
    Strings missing;
    for (const auto& node : definition.topology.nodes) {
        if (choice == ImageChoice::host || !platform::is_linux(node))
            continue;
        if (choice == ImageChoice::own && node.image.empty())
            throw Error("node {} has no image, which --images own needs", node.name);
        const auto [known, is_new] = by_name.try_emplace(node.image);
        if (is_new) {
            if (auto image = cache.find(images::Name::parse(node.image)))
                known->second = std::make_shared<images::Image>(std::move(*image));
            else
                missing.push_back(one_line(node.image));
        }
        if (known->second)
            by_node[node.name] = known->second;
    }
    if (choice == ImageChoice::own && !missing.empty())
        throw Error("--images own needs {} in the cache; run '{}'", join_some(missing),
                    pull_command(definition));
    return by_node;
}

Strings command_in(const images::Image& image, const topology::Node& node) {
    if (node.has_entrypoint) // As in Docker, the image's cmd goes with its entrypoint.
        return node.command;
    auto command = image.entrypoint;
    std::ranges::copy(node.command.empty() ? image.cmd : node.command, std::back_inserter(command));
    return command;
}

} // namespace netdryrun::runtime::netns

#pragma once

#include "netdryrun/platform/lab_definition.hpp"
#include "netdryrun/runtime/images/cache.hpp"
#include "netdryrun/runtime/lab.hpp"

/// Which nodes run their own image, and how.
namespace netdryrun::runtime::netns {

/// By node. One that runs this machine's software is left out.
using NodeImages = std::map<std::string, std::shared_ptr<const images::Image>>;

/// Throws Error if the choice is `own`, and an image is not in the cache.
NodeImages find_images(const platform::LabDefinition& definition, ImageChoice choice,
                       const images::Cache& cache);

/// The node's entrypoint and cmd, where it has them, and else the image's.
Strings command_in(const images::Image& image, const topology::Node& node);

} // namespace netdryrun::runtime::netns

#pragma once

#include "netdryrun/workflow/pull/pull.hpp"

/// Which images a pull is about.
namespace netdryrun::workflow {

struct ImageSource {
    runtime::images::Name name;
    /// For one in an archive: how skopeo finds it there, given that file as `archive_link`.
    std::string in_archive;
};

/// skopeo cannot take a path with a colon, so it gets a link of this name in its working folder.
inline constexpr std::string_view archive_link = "archive";

/// Those of the nodes that the netns runtime can run. Throws Error.
Task<std::vector<ImageSource>> images_of_labs(const PullRequest& request, Stop stop);

/// One for each name in a `docker save` or OCI archive. Throws Error.
Task<std::vector<ImageSource>> images_in_archive(const PullRequest& request, Stop stop);

} // namespace netdryrun::workflow

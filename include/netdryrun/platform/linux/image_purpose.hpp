#pragma once

#include <string_view>

namespace netdryrun::platform::linux_host {

/// What the name of an image that no driver knows says that it is for.
enum class ImagePurpose {
    tools,   ///< A shell, `ip` and `ping`, as any machine has them.
    network, ///< Software that routes or filters.
    unknown,
};

ImagePurpose purpose_of(std::string_view image);

} // namespace netdryrun::platform::linux_host

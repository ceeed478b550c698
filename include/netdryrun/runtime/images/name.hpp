#pragma once

#include <string>
#include <string_view>

namespace netdryrun::runtime::images {

/// An image's name, in the one form that all of Docker's ways to write it come to.
struct Name {
    std::string repository; ///< With its registry, unless that is the default one.
    std::string tag;        ///< Empty if there is a digest, which then decides alone.
    std::string digest;

    static Name parse(std::string_view written);

    /// False for what no registry could have, and no tool should be handed.
    bool is_valid() const;
    /// Docker lets a registry on this machine do without TLS.
    bool is_on_loopback() const;
    std::string str() const { return repository + (digest.empty() ? ":" + tag : "@" + digest); }
};

/// Whether `text` is "sha256:" and such a hash.
bool is_digest(std::string_view text);

} // namespace netdryrun::runtime::images

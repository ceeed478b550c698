#pragma once

#include "netdryrun/engine/live_lab.hpp"

namespace netdryrun::workflow {

/// Changes running routers, and keeps what they had.
class SavedConfigs {
public:
    using Edit = std::function<void(const platform::Control&, platform::Script&)>;

    explicit SavedConfigs(engine::LiveLab& lab) : lab_(lab) {}

    /// Throws Error if the node can only be read, or the edit fails.
    Task<> change(std::string node, const Edit& edit);

    /// Puts every changed router's configuration back, or throws Error.
    Task<> restore();

private:
    Task<> restore(const std::string& node, const std::string& saved);

    engine::LiveLab& lab_;
    std::map<std::string, std::string> saved_;
};

} // namespace netdryrun::workflow

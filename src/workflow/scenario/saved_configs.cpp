#include "netdryrun/workflow/scenario/saved_configs.hpp"

namespace netdryrun::workflow {

Task<> SavedConfigs::change(std::string node, const Edit& edit) {
    const auto* control = lab_.control_of(node);
    if (!control)
        throw Error("{} runs no router that can be configured", node);
    const platform::Script::Procedure save = [&](platform::Script& script) {
        auto config = control->save(script);
        saved_[node] = std::move(config);
    };
    if (!saved_.contains(node))
        co_await lab_.perform(node, save, Stop());
    const platform::Script::Procedure apply = [&](platform::Script& script) { edit(*control, script); };
    co_await lab_.perform(node, apply, Stop());
}

Task<> SavedConfigs::restore() {
    const auto saved = std::exchange(saved_, {});
    const auto put_back = [this](const auto& entry) { return restore(entry.first, entry.second); };
    co_await process::for_each(saved, put_back);
}

Task<> SavedConfigs::restore(const std::string& node, const std::string& saved) {
    const platform::Script::Procedure revert = [&](platform::Script& script) {
        lab_.control_of(node)->restore(saved, script);
    };
    co_await lab_.perform(node, revert, Stop());
}

} // namespace netdryrun::workflow

#include "netdryrun/workflow/scenario/fault.hpp"
#include "netdryrun/workflow/scenario/saved_configs.hpp"

namespace netdryrun::workflow {
namespace {

class ConfigChange final : public Fault {
public:
    ConfigChange(engine::LiveLab& lab, const platform::Reconfiguration& change)
        : facts_(lab.facts_of(change.node)), change_(change), configs_(lab) {}

    Task<> apply(const net::LabState& /*before*/) override {
        const SavedConfigs::Edit enter = [this](const platform::Control& control, platform::Script& script) {
            control.enter(change_.lines, facts_, script);
        };
        co_await configs_.change(change_.node, enter);
    }

    // The running configuration has shown it already.
    Task<Strings> unproven(const net::LabState& /*before*/, const net::LabState& /*now*/) override {
        co_return Strings();
    }

    Task<> undo() override { return configs_.restore(); }

private:
    const platform::NodeFacts& facts_;
    const platform::Reconfiguration& change_;
    SavedConfigs configs_;
};

} // namespace

std::unique_ptr<Fault> make_reconfiguration(engine::LiveLab& lab, const platform::Reconfiguration& change) {
    return std::make_unique<ConfigChange>(lab, change);
}

} // namespace netdryrun::workflow

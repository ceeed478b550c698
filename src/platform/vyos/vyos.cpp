#include "netdryrun/platform/vyos/vyos.hpp"

#include "netdryrun/base/files.hpp"
#include "netdryrun/platform/frr/embedded.hpp"

namespace netdryrun::platform::vyos {
namespace {

class VyOs final : public frr::Embedded<> {
public:
    std::string_view name() const override { return "vyos"; }
    bool has_linux_kind(std::string_view kind) const override { return kind == "vyosnetworks_vyos"; }

private:
    // It appears once the boot configuration has been tried, and is 0 if that was loaded.
    static std::string configuration_status(Script& script) {
        const auto status = ask({{"cat", "/tmp/vyos-config-status"}}, script);
        if (!status.succeeded() || trim(status.output).empty())
            throw Unready("it has not loaded its boot configuration: {}", status.complaint());
        return one_line(status.output);
    }

    void require_ready(Script& script) const override {
        configuration_status(script);
        require_daemons({"zebra"}, script);
    }

    bool finds_refusals() const override { return true; }

    BootFindings review(const Node& node, Script& script) const override {
        auto findings = Embedded::review(node, script);
        if (configuration_status(script) != "0")
            findings.errors.push_back(
                {.node = node.name,
                 .file = node.startup_config.empty() ? "" : as_the_user_knows(node.startup_config),
                 .what = "VyOS failed to load its boot configuration",
                 .cause = "/var/log/vyatta/vyos-boot-config-loader.log in the node says why"});
        return findings;
    }
};

} // namespace

const Platform& platform() {
    static const VyOs vyos;
    return vyos;
}

} // namespace netdryrun::platform::vyos

#include "netdryrun/platform/cumulus/cumulus.hpp"

#include "netdryrun/platform/frr/embedded.hpp"

namespace netdryrun::platform::cumulus {
namespace {

class Cumulus final : public frr::Embedded<> {
public:
    std::string_view name() const override { return "cumulus"; }
    bool has_linux_kind(std::string_view kind) const override {
        return is_one_of(kind, {"cvx", "cumulus_cvx"});
    }

private:
    // Its interfaces, NVUE and FRR are all systemd's units. In a container some others always fail.
    void require_ready(Script& script) const override {
        const auto system = ask({{"systemctl", "is-system-running"}}, script);
        if (!is_one_of(trim(system.output), {"running", "degraded"}))
            throw Unready("systemd says: {}", system.complaint());
        require_daemons({"zebra"}, script);
    }
};

} // namespace

const Platform& platform() {
    static const Cumulus cumulus;
    return cumulus;
}

} // namespace netdryrun::platform::cumulus

#pragma once

#include "netdryrun/platform/frr/frr.hpp"
#include "netdryrun/platform/frr/reader.hpp"
#include "netdryrun/platform/frr/version.hpp"

namespace netdryrun::platform::frr {

/// A system that has FRR inside, and starts and configures that itself. So it is only read.
template <class OwnReader = Reader>
class Embedded : public PlatformReadBy<OwnReader>, protected ImageStart {
public:
    bool is_named_by(const topology::Node& node) const final { return this->has_linux_kind(node.kind); }
    bool is_daemon(std::string_view process) const final { return frr::platform().is_daemon(process); }
    Strings protocols() const final { return frr::platform().protocols(); }
    const ImageStart* image_start() const final { return this; }

protected:
    BootFindings review(const topology::Node& node, Script& script) const override {
        const auto version = show("version", script);
        const auto parts = words(version.output);
        return review_version(node.name, parts.size() < 2 ? "" : "FRR " + one_line(parts[1]));
    }

    /// Throws Unready unless vtysh reaches them all.
    static void require_daemons(const Strings& daemons, Script& script) {
        const auto reached = show("daemons", script);
        for (const auto& daemon : daemons)
            if (!reached.succeeded() || !is_in(daemon, words(reached.output)))
                throw Unready("vtysh does not reach {}: {}", daemon, reached.complaint());
    }

private:
    // Not in a vtysh that stays up, which would never look again for a daemon that starts after it.
    static Reply show(const std::string& what, Script& script) {
        return ask({vtysh("show " + what).argv}, script);
    }
};

} // namespace netdryrun::platform::frr

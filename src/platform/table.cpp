#include "netdryrun/platform/table.hpp"

#include "netdryrun/platform/bird/bird.hpp"
#include "netdryrun/platform/cumulus/cumulus.hpp"
#include "netdryrun/platform/eos/eos.hpp"
#include "netdryrun/platform/frr/frr.hpp"
#include "netdryrun/platform/junos/junos.hpp"
#include "netdryrun/platform/linux/linux.hpp"
#include "netdryrun/platform/sonic/sonic.hpp"
#include "netdryrun/platform/srlinux/srlinux.hpp"
#include "netdryrun/platform/vyos/vyos.hpp"

namespace netdryrun::platform {

const std::vector<const Platform*>& all_platforms() {
    static const std::vector platforms{&eos::platform(),   &junos::platform(), &srlinux::platform(),
                                       &sonic::platform(), &vyos::platform(),  &cumulus::platform(),
                                       &bird::platform(),  &frr::platform(),   &plain_host()};
    return platforms;
}

const Platform& plain_host() {
    return linux_host::platform();
}

const Platform* detect(const topology::Node& node) {
    // A node may have inherited the image or the files of another kind of router, but hardly both.
    for (const auto* platform : all_platforms())
        if (platform->is_named_by(node) && platform->is_configured_on(node))
            return platform;
    for (const auto* platform : all_platforms())
        if (platform->is_named_by(node) || platform->is_configured_on(node))
            return platform;
    return nullptr;
}

bool is_linux(const topology::Node& node) {
    return std::ranges::any_of(all_platforms(),
                               [&](auto* platform) { return platform->has_linux_kind(node.kind); });
}

Strings driver_names() {
    Strings names;
    for (const auto* platform : all_platforms())
        if (platform->routes())
            names.emplace_back(platform->name());
    std::ranges::sort(names);
    return names;
}

const Platform* find_driver(std::string_view name) {
    const auto found = std::ranges::find(all_platforms(), name, &Platform::name);
    return found == all_platforms().end() ? nullptr : *found;
}

const Strings& protocol_names() {
    static const auto names = [] {
        Strings all;
        for (const auto* platform : all_platforms())
            std::ranges::move(platform->protocols(), std::back_inserter(all));
        return all;
    }();
    return names;
}

} // namespace netdryrun::platform

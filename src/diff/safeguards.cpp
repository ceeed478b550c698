// Settings that change nothing in a healthy network, and protect it when something goes wrong.
#include "netdryrun/diff/parts.hpp"

namespace netdryrun::diff {
namespace {

using net::Setting;

const net::ConfigLine* bfd_line(const net::Settings& settings) {
    const auto* profile = settings.find(Setting::bfd_profile);
    return profile ? profile : settings.find(Setting::bfd);
}

// OSPF ignores a key unless the interface or its area asks for authentication, and without a key it uses an
// empty one.
const net::ConfigLine* authentication_line(const net::Configuration& config, const std::string& protocol,
                                           const net::Settings& interface) {
    const auto* demand = interface.find(Setting::authentication);
    for (const auto& [id, area] : or_empty(config.igps, protocol).areas)
        if (!demand && (!interface.find(Setting::area) || interface.value(Setting::area) == id))
            demand = area.find(Setting::authentication);
    const auto* key = interface.find(Setting::password);
    if (demand && contains(demand->value, "chain"))
        return demand;
    return protocol != "ospf" || (demand && demand->value != "null") ? key : nullptr;
}

class SafeguardComparer {
public:
    SafeguardComparer(const NodeSides& node, const net::Configuration& before,
                      const net::Configuration& after, Differences& found)
        : node_(node.name), before_(before), after_(after), found_(found) {}

    void compare(const net::Session& old_session, const net::Session& new_session) {
        const auto& vrf = new_session.vrf;
        const auto& neighbor = new_session.neighbor;
        const auto was = or_empty(before_.bgp, vrf).neighbor_of(old_session),
                   is = or_empty(after_.bgp, vrf).neighbor_of(new_session);
        add(vrf, {"bfd", neighbor}, bfd_line(was.settings), bfd_line(is.settings));
        for (const auto& [kind, setting] :
             {std::pair{"password", Setting::password}, {"ttl_security", Setting::ttl_security}})
            add(vrf, {kind, neighbor}, was.settings.find(setting), is.settings.find(setting));
        for (const auto& [kind, setting] : {std::pair{"prefix_limit", Setting::prefix_limit},
                                            {"sent_prefix_limit", Setting::sent_prefix_limit}})
            for (const auto& [family, counts] : new_session.families)
                add(vrf, {kind, neighbor}, or_empty(was.families, family).find(setting),
                    or_empty(is.families, family).find(setting), " in " + family);
    }

    void compare(const net::IgpInterface& interface) {
        const std::string vrf(net::default_vrf);
        const auto& protocol = interface.protocol;
        const auto &was = or_empty(or_empty(before_.interfaces, interface.name).igps, protocol),
                   &is = or_empty(or_empty(after_.interfaces, interface.name).igps, protocol);
        add(vrf, {protocol + "_bfd", interface.name}, bfd_line(was), bfd_line(is));
        add(vrf, {protocol + "_password", interface.name}, authentication_line(before_, protocol, was),
            authentication_line(after_, protocol, is));
    }

private:
    void add(const std::string& vrf, const Strings& names, const net::ConfigLine* was,
             const net::ConfigLine* is, const std::string& scope = "") {
        if (was && is ? was->value == is->value : was == is)
            return;
        const auto shown = [&](const net::ConfigLine* line) {
            return (line ? line->text : std::string(no_value)) + scope;
        };
        const Change change{
            Aspect::safeguard, node_,    vrf, names, !is ? "removed" : was ? "changed" : "added",
            shown(was),        shown(is)};
        // A limit in several families is one safeguard.
        if (reported_.emplace(vrf, names, change.attribute).second)
            found_.push_back(
                {.change = std::make_shared<Change>(change), .note = is ? Note::harmless : Note::none});
    }

    const std::string& node_;
    const net::Configuration &before_, &after_;
    Differences& found_;
    std::set<std::tuple<std::string, Strings, std::string>> reported_;
};

} // namespace

void compare_safeguards(const NodeSides& node, Differences& found) {
    if (!node.before.configuration || !node.after.configuration)
        return;
    SafeguardComparer comparer(node, *node.before.configuration, *node.after.configuration, found);
    for (const auto& was : node.before.sessions)
        for (const auto& is : node.after.sessions)
            if (was.vrf == is.vrf && was.neighbor == is.neighbor)
                comparer.compare(was, is);
    for (const auto& was : node.before.igp.interfaces)
        for (const auto& is : node.after.igp.interfaces)
            if (was.protocol == is.protocol && was.name == is.name)
                comparer.compare(is);
}

} // namespace netdryrun::diff

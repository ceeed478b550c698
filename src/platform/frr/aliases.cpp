#include "netdryrun/platform/frr/aliases.hpp"

#include "netdryrun/net/community.hpp"
#include "netdryrun/platform/frr/vtysh.hpp"
#include "netdryrun/platform/json.hpp"

namespace netdryrun::platform::frr {

Pending<Aliases> Aliases::read(Dialogue& dialogue) {
    const auto settings = read_settings("bgpd", "bgp community alias ", dialogue);
    if (!settings)
        return std::nullopt;
    Aliases result;
    for (const auto line : *settings) {
        const auto parts = words(line); // bgp community alias 65000:1 customer
        const auto number = parts.size() == 5 ? net::normalize_community(parts[3]) : std::nullopt;
        if (!number)
            not_understood(line);
        const auto reads_as = net::normalize_community(parts[4]);
        result.aliases_.push_back(
            {std::string(parts[4]), *number, reads_as == number ? std::nullopt : reads_as});
    }
    return result;
}

void Aliases::resolve(net::Path& path) const {
    for (const auto& [word, number, looks_like] : aliases_) {
        if (looks_like && path.communities.contains(*looks_like))
            throw Unready("the path has {} or {}, as both are printed as '{}'; rename that alias", number,
                          *looks_like, one_line(word));
        if (path.communities.erase(word) > 0)
            path.communities.insert(number);
    }
}

bool resolve_aliases(net::Path& path, Dialogue& dialogue) {
    const auto aliases = path.communities.empty() ? Aliases() : Aliases::read(dialogue);
    if (aliases)
        aliases->resolve(path);
    return aliases.has_value();
}

} // namespace netdryrun::platform::frr

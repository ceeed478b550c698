#include "netdryrun/platform/frr/aliases.hpp"

#include "netdryrun/net/community.hpp"
#include "netdryrun/platform/frr/vtysh.hpp"
#include "netdryrun/platform/json.hpp"

namespace netdryrun::platform::frr {

// An alias can be any word, even another community, so the words of a path do not show that there is none.
bool resolve_aliases(net::Path& path, Dialogue& dialogue) {
    if (path.communities.empty())
        return true;
    const auto settings = read_settings("bgpd", "bgp community alias ", dialogue);
    if (!settings)
        return false;
    for (const auto line : *settings) {
        const auto parts = words(line); // bgp community alias 65000:1 customer
        const auto number = parts.size() == 5 ? net::normalize_community(parts[3]) : std::nullopt;
        if (!number)
            not_understood(line);
        const auto reads_as = net::normalize_community(parts[4]);
        if (reads_as && reads_as != number && path.communities.contains(*reads_as))
            throw Unready("the path has {} or {}, as both are printed as '{}'; rename that alias", *number,
                          *reads_as, one_line(parts[4]));
        if (path.communities.erase(std::string(parts[4])) > 0)
            path.communities.insert(*number);
    }
    return true;
}

} // namespace netdryrun::platform::frr

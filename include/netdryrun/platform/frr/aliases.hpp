#pragma once

#include "netdryrun/net/bgp.hpp"
#include "netdryrun/platform/dialogue.hpp"

namespace netdryrun::platform::frr {

/// bgpd prints a community by its alias, if it has one. An alias can be any word, even another community, so
/// the words of a path do not show that there is none.
class Aliases {
public:
    static Pending<Aliases> read(Dialogue& dialogue);

    /// Puts the numbers back.
    void resolve(net::Path& path) const;

private:
    struct Alias {
        std::string word, number;
        std::optional<std::string> looks_like; ///< Another community.
    };
    std::vector<Alias> aliases_;
};

/// Reads the aliases only if the path has communities. False while they are awaited.
bool resolve_aliases(net::Path& path, Dialogue& dialogue);

} // namespace netdryrun::platform::frr

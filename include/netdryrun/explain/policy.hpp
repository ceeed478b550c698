#pragma once

#include "netdryrun/net/policy.hpp"

#include <set>

/// A model of route maps and lists. What it says is stated only where the routers confirm it.
namespace netdryrun::explain {

using net::Announcement;

/// What a policy does with a route, and by which of its lines. They point into the policies.
struct Ruling {
    enum class Verdict { permits, denies, unknown };
    struct Action {
        net::Setting setting;
        const net::ConfigLine* line;
        std::string route_map;
    };

    Verdict verdict = Verdict::permits;
    std::string reason; ///< For a denial, a clause such as "prefix list X has no entry for them".
    const net::ConfigLine* line =
        nullptr;               ///< The entry that decides, or comes nearest to permitting the route.
    bool is_undefined = false; ///< The denial comes from a name that nothing defines.
    std::optional<net::PolicyName> matched; ///< The list by which the deciding entry matched.
    std::vector<net::PolicyName> missed;    ///< Each list that alone kept an opposite entry from deciding.
    std::vector<Action> actions;
    const net::ConfigLine* doubt = nullptr; ///< The test that leaves it unknown, if that is not `line`.

    bool denies() const { return verdict == Verdict::denies; }
};

/// `use` is the line that names the policy. A route map also changes the route.
Ruling apply_policy(const net::Policies& policies, const net::PolicyName& name, const net::ConfigLine& use,
                    Announcement& route);

/// The communities that a line sets, as numbers.
std::set<std::string> communities_set_by(const net::ConfigLine& line);

/// The communities that a list's entries name. Its patterns name none.
std::set<std::string> communities_named_by(const net::Policies& policies, const net::PolicyName& list);

/// The route maps and prefix lists that are defined and that no line names.
std::vector<net::PolicyName> unused_policies(const net::Policies& policies);

/// The first line of a policy that is defined.
const net::ConfigLine& first_line(const net::Policies& policies, const net::PolicyName& name);

} // namespace netdryrun::explain

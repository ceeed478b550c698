#pragma once

#include "netdryrun/diff/offered_routes.hpp"

/// How far offered routes get in each lab, and what AFTER lets through that BEFORE did not.
namespace netdryrun::diff {

/// A way for routes of one family to pass from one router to another.
struct Exchange {
    std::string from, to;
    bool is_v6 = false;

    auto operator<=>(const Exchange&) const = default;
};

/// A lab's established sessions in the default VRF, as their receiving ends see them.
using Exchanges = std::multimap<Exchange, const net::Session*>;

inline bool is_external(const net::Session& session) {
    return session.remote_as != session.local_as;
}

struct Handover {
    net::Prefix prefix;
    std::string from, to;

    Exchange exchange() const { return {from, to, prefix.is_v6()}; }
    auto operator<=>(const Handover&) const = default;
};

struct Spread {
    std::set<Handover> sent, accepted;
};

/// What one neighbor offered, and what became of it.
struct Offer {
    std::string neighbor;
    OfferedRoutes routes;
    Spread before, after;
};

/// Routes of one kind that a router of AFTER accepts from the neighbor, or passes on to `to`, and that
/// BEFORE did not.
struct Admission {
    std::string neighbor, kind, node;
    std::string to; ///< Empty if it accepts them.
    bool is_new_session = false;

    auto operator<=>(const Admission&) const = default;
};

struct Admitted {
    std::vector<net::Prefix> prefixes;
    std::set<std::string> reach; ///< The other routers that they are then sent to.
};

class AdmissionReview {
public:
    /// `healthy` is AFTER when nothing is offered: what it has then is an ordinary difference.
    AdmissionReview(const Exchanges& before, const Exchanges& after, const Routers& healthy)
        : before_(before), after_(after), healthy_(healthy) {}

    /// A new session is held to the most lenient of those that its AS had, so it takes `all` offers to judge.
    std::map<Admission, Admitted> of(const Offer& offer, const std::vector<Offer>& all) const;

    /// By router, the large networks that it no longer takes, although it takes small ones and has no default
    /// route to make up for them. Any other filter that is stricter is taken to be meant.
    std::map<std::string, std::vector<net::Prefix>> refusals_of(const Offer& offer) const;

private:
    bool is_held_anyway(const Handover& handover) const;
    bool did_as_refuse(const Handover& handover, const std::string& kind,
                       const std::vector<Offer>& all) const;
    bool is_newly_passed_on(const Handover& handover, const Offer& offer) const;

    const Exchanges &before_, &after_;
    const Routers& healthy_;
};

} // namespace netdryrun::diff

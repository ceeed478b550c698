#pragma once

#include "netdryrun/diff/difference.hpp"
#include "netdryrun/diff/traffic.hpp"
#include "netdryrun/diff/walk.hpp"

/// What a failed link or router costs each lab, and what more it costs AFTER.
namespace netdryrun::diff {

/// A node's way to a prefix by the tables or, from a `source`, its real packets to one address.
struct Reach {
    std::string node;
    net::Prefix target;
    std::optional<net::Address> source;

    auto operator<=>(const Reach&) const = default;
};

/// What one lab loses by one failure.
struct Outage {
    struct Loss {
        enum class Way { limited, filtered, lost, looping }; ///< From bad to worse.
        Way way = Way::lost;
        std::string account;
    };
    std::map<Reach, Loss> losses;
    std::set<Reach>
        saved_by_ended_peering; ///< What lasts only over an eBGP session that AFTER does not have.

    /// Keeps the worse of both.
    void add(const Outage& other);
};

class OutageReview {
public:
    using NodePair = std::pair<std::string, std::string>;

    /// From the healthy labs. It looks only at what works in both: the rest is an ordinary difference.
    OutageReview(const Snapshot& before, const Snapshot& after, std::set<NodePair> ended_peerings);

    const TrafficPlan& plan() const { return plan_; }
    std::size_t prefix_count() const { return destinations_.size(); }

    /// `failed` is one of the `healthy` labs with the kernel tables and the traffic that it has once the
    /// links with these ends are down.
    Outage assess(const Snapshot& healthy, const Snapshot& failed, const std::set<Place>& cut_ends) const;

    /// `failure` is "r1" or "r1:eth2", and `circumstance` says it in full.
    static Differences compare(const std::string& failure, const std::string& circumstance,
                               const Outage& before, const Outage& after);

private:
    struct Destination {
        net::Prefix prefix;
        net::Address address;
        Strings senders;
    };

    void assess_packets(const Snapshot& healthy, const Snapshot& failed, const std::set<Place>& cut_ends,
                        Outage& outage) const;
    void assess_tables(const Snapshot& healthy, const Snapshot& failed, Outage& outage) const;
    bool crosses_ended_peering(const Walk& walk) const;

    TrafficPlan plan_;
    std::vector<Destination> destinations_;
    std::set<NodePair> ended_peerings_;
};

} // namespace netdryrun::diff

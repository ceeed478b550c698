#pragma once

#include "netdryrun/diff/spread.hpp"
#include "netdryrun/workflow/deep/trial.hpp"

#include <deque>

namespace netdryrun::workflow {

/// Has each eBGP neighbor offer routes that nobody announces today.
class PolicyTrials {
public:
    PolicyTrials(const Version& before, const Version& after);

    /// Adds this shard's trials. They refer to this object.
    void plan(Dealer& dealer, Agenda& agenda);

    /// Once the trials have run.
    std::vector<Discovery> discoveries() const;

    /// The routers that eBGP joined in BEFORE and does not in AFTER, each pair both ways round.
    std::set<std::pair<std::string, std::string>> ended_peerings() const;

    /// The eBGP sessions of AFTER over which nothing can be offered.
    const Strings& left_out() const { return left_out_; }

private:
    // Far more routes than a session's prefix limit allowed in BEFORE.
    struct Flood {
        diff::Exchange exchange;
        std::uint64_t limit = 0;
        diff::OfferedRoutes routes;
        std::optional<std::uint64_t> taken_before, taken_after; // Nothing if the session ended.
    };

    std::optional<Flood> flood_for(const diff::Exchange& exchange) const;
    void plan_offers(Dealer& dealer, Agenda& agenda);
    void plan_floods(Dealer& dealer, Agenda& agenda);

    Version before_, after_;
    diff::Exchanges old_exchanges_, new_exchanges_;
    diff::RouteChooser chooser_;
    std::vector<diff::Offer> offers_;
    std::deque<Flood> floods_;
    Strings left_out_;
};

} // namespace netdryrun::workflow

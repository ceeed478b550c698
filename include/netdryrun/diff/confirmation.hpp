#pragma once

#include "netdryrun/diff/intent.hpp"

#include <list>

namespace netdryrun::diff {

/// Tells what a change did from what the order of a boot did.
///
/// The same files can end in more than one state. So a difference stands only while AFTER is, at that place,
/// unlike every boot of BEFORE. That AFTER can also end like BEFORE clears nothing.
class Confirmation {
public:
    /// The sides to boot next.
    enum class Next { nothing, both, before };

    /// All three must outlive it.
    Confirmation(const Snapshot& before, const Snapshot& after, const Intent& intent);

    /// A difference that no changed line is likely to have caused is doubted for longer.
    Next next(bool has_likely_cause = true) const;
    // A boot that did not come to rest, or of which less was read, shows nothing.
    void add_before(Snapshot boot);
    void add_after(Snapshot boot);
    /// For two sides with the same files: every boot of one is a boot of the other.
    void accept_all();

    /// Those of the first two boots, and what stands of those that later boots of AFTER added.
    Differences findings() const;
    const Strings& unmet_intent() const { return unmet_; }

private:
    /// A prefix or a subject on one node, whatever happened to it.
    using Spot = std::tuple<Aspect, std::string, std::string, std::string, Strings, net::Prefix>;
    struct AfterBoot {
        const Snapshot& snapshot;
        Differences differences; ///< From the first boot of BEFORE.
    };

    static Spot spot_of(const Difference& difference);
    Differences judged(const Snapshot& before, const Snapshot& after) const;
    void clear_by(const Snapshot& before, AfterBoot& after) const;
    void note_variation(const Snapshot& first, const Snapshot& later);
    bool may_vary(const Difference& difference) const;

    const Intent& intent_;
    std::list<Snapshot> later_boots_;
    std::vector<const Snapshot*> befores_;
    std::vector<AfterBoot> afters_;
    std::set<Spot> varying_;
    std::size_t rounds_ = 0; ///< In which both sides were booted again.
    Strings unmet_;
};

} // namespace netdryrun::diff

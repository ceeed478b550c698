#include "netdryrun/diff/confirmation.hpp"

namespace netdryrun::diff {
namespace {

bool is_as_whole_as(const Snapshot& boot, const Snapshot& first) {
    return boot.restless.empty() && boot.unread == first.unread && boot.gaps.size() <= first.gaps.size();
}

// It is in the files, and no boot changes it.
bool is_a_setting(Aspect aspect) {
    return aspect == Aspect::safeguard || aspect == Aspect::rule;
}

bool is_a_choice(Aspect aspect) {
    return aspect == Aspect::best_path || aspect == Aspect::other_paths || aspect == Aspect::route;
}

// Whether such a path is usable depends on which route covered its next hop first.
bool hangs_on_itself(const net::Prefix& prefix, const net::PrefixState& state) {
    return prefix.length() > 0 && std::ranges::any_of(state.paths, [&](const net::Path& path) {
               return !path.next_hops.empty() && prefix.contains(path.next_hops.front());
           });
}

} // namespace

Confirmation::Confirmation(const Snapshot& before, const Snapshot& after, const Intent& intent)
    : intent_(intent), befores_{&before}, afters_{{after, differences(before, after)}} {
    unmet_ = apply_intent(intent, afters_.front().differences, before, after);
}

Confirmation::Spot Confirmation::spot_of(const Difference& difference) {
    const auto& change = *difference.change;
    const bool is_in_a_table = !subject_of(change.aspect) && change.aspect != Aspect::loop;
    return {is_in_a_table ? Aspect::route : change.aspect,
            change.node,
            change.vrf,
            change.table,
            change.names,
            difference.prefix};
}

Differences Confirmation::judged(const Snapshot& before, const Snapshot& after) const {
    auto found = differences(before, after);
    apply_intent(intent_, found, before, after);
    return found;
}

bool Confirmation::may_vary(const Difference& difference) const {
    const auto& change = *difference.change;
    return varying_.contains(spot_of(difference)) ||
           hangs_on_itself(difference.prefix,
                           befores_.front()->node(change.node).about(change.vrf, difference.prefix));
}

Confirmation::Next Confirmation::next(bool has_likely_cause) const {
    if (!befores_.front()->restless.empty() || !afters_.front().snapshot.restless.empty())
        return Next::nothing;
    std::size_t rounds_wanted = 0;
    for (const auto& after : afters_) {
        for (const auto& difference : after.differences) {
            const auto aspect = difference.change->aspect;
            if (!difference.is_undeclared() || is_a_setting(aspect))
                continue;
            if (!has_likely_cause || may_vary(difference))
                return Next::before;
            rounds_wanted = std::max<std::size_t>(rounds_wanted, is_a_choice(aspect) ? 2 : 1);
        }
    }
    return rounds_ < rounds_wanted ? Next::both : Next::nothing;
}

void Confirmation::clear_by(const Snapshot& before, AfterBoot& after) const {
    std::set<Spot> unlike;
    for (const auto& difference : judged(before, after.snapshot))
        if (!difference.declared)
            unlike.insert(spot_of(difference));
    for (auto& difference : after.differences)
        if (difference.is_undeclared() && !unlike.contains(spot_of(difference)))
            difference.note = Note::boot_order;
}

void Confirmation::note_variation(const Snapshot& first, const Snapshot& later) {
    for (const auto& difference : differences(first, later))
        varying_.insert(spot_of(difference));
}

void Confirmation::add_before(Snapshot boot) {
    if (!is_as_whole_as(boot, *befores_.front()))
        return;
    const auto& kept = later_boots_.emplace_back(std::move(boot));
    note_variation(*befores_.front(), kept);
    befores_.push_back(&kept);
    for (auto& after : afters_)
        clear_by(kept, after);
}

void Confirmation::add_after(Snapshot boot) {
    ++rounds_;
    if (!is_as_whole_as(boot, afters_.front().snapshot))
        return;
    const auto& kept = later_boots_.emplace_back(std::move(boot));
    note_variation(afters_.front().snapshot, kept);
    afters_.push_back({kept, judged(*befores_.front(), kept)});
    for (const auto* before : std::span(befores_).subspan(1))
        clear_by(*before, afters_.back());
}

void Confirmation::accept_all() {
    clear_by(afters_.front().snapshot, afters_.front());
}

Differences Confirmation::findings() const {
    auto found = afters_.front().differences;
    std::set<Spot> standing;
    for (const auto& after : afters_) {
        std::set<Spot> own;
        for (const auto& difference : after.differences) {
            if (afters_.size() == 1 || !difference.is_undeclared() || standing.contains(spot_of(difference)))
                continue;
            own.insert(spot_of(difference));
            if (&after != &afters_.front())
                found.push_back(difference);
        }
        standing.merge(own);
    }
    return found;
}

} // namespace netdryrun::diff

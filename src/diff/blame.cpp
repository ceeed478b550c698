#include "netdryrun/diff/blame.hpp"

#include "netdryrun/diff/walk.hpp"

#include <numeric>

namespace netdryrun::diff {
namespace {

// What each sign that an edit caused a difference counts for.
namespace weight {
constexpr int same_prefix = 8, ends_its_neighbor = 7, same_name = 5, same_topic = 4, covering_prefix = 3,
              same_neighbor = 3, same_node = 2, nearby_node = 1;
} // namespace weight

// Parts of the words in which configurations speak of such a change.
Strings topics_of(const Change& change) {
    static const std::map<std::string, Strings> by_attribute{
        {"local_pref", {"pref"}},
        {"med", {"metric", "med"}},
        {"communities", {"communit"}},
        {"extended_communities", {"communit"}},
        {"as_path", {"as-path", "-as ", "as-"}},
        {"next_hop", {"hop", "pref", "weight", "prepend"}},
        {"weight", {"weight"}},
        {"origin", {"origin", "redistribute"}},
        {"limited", {"mtu", "length"}},
        {"filtered", {"tcp", "udp", "ipproto"}},
        {"lost", {"drop", "reject", "prohibit", "blackhole", "rp_filter", "icmp"}}};
    switch (change.aspect) {
    case Aspect::session:
        return {"shutdown", "password", "remote-as", "source", "hop", "activate", "maximum-prefix", "179"};
    case Aspect::adjacency:
        return {change.names.at(0), "mtu", "shutdown", "passive"};
    case Aspect::safeguard:
        return {change.names.at(0).ends_with("limit") ? "-prefix"
                                                      : std::string(split(change.names.at(0), '_').back())};
    case Aspect::bfd:
        return {"bfd", "3784"};
    case Aspect::rule:
        return {"rule"};
    case Aspect::vni:
    case Aspect::evpn_route:
        return {"vni", "evpn", "vxlan", "route-target"};
    case Aspect::traffic:
        return contains(change.after, Walk::does_not_forward) ? Strings{"forward"}
                                                              : or_empty(by_attribute, change.attribute);
    case Aspect::route:
        return {"cost", "metric", "path", "route "};
    case Aspect::offer:
        return change.names.at(1) == "flood" ? Strings{"maximum-prefix"}
                                             : Strings{"permit", "deny", "match", " in "};
    case Aspect::leak:
        return {"communit", "match", " out "};
    case Aspect::appears:
    case Aspect::disappears:
        return {"redistribute", "permit", "deny", "match", "route-map", "-list", "originate", "reflector"};
    default:
        return or_empty(by_attribute, change.attribute);
    }
}

/// An edit, taken apart once.
struct EditClues {
    explicit EditClues(const Edit& source)
        : edit(source), text(lower(edit.before.text + ' ' + edit.after.text + ' ')),
          tokens(tokens_of(edit.before.text + ' ' + edit.after.text + ' ' + edit.line().block)) {
        for (const auto& token : tokens)
            if (const auto prefix = net::Prefix::parse(token))
                prefixes.push_back(*prefix);
        tokens.insert(edit.users.begin(), edit.users.end());
    }

    bool is_on(const std::string& node) const {
        return edit.node.empty() ? tokens.contains(node) : edit.node == node;
    }

    const Edit& edit;
    std::string text;
    std::set<std::string> tokens;
    std::vector<net::Prefix> prefixes;
};

using Scores = std::vector<int>; ///< One for each edit.

class Blamer {
public:
    Blamer(const Edits& edits, const Snapshot& before)
        : clues_(edits.begin(), edits.end()), before_(before) {}

    /// Sessions and adjacencies must come first.
    Scores scores_of(const Group& group) {
        constexpr std::size_t most_members = 20;
        Scores scores(clues_.size());
        for (const auto& member :
             std::span(group.members).first(std::min(group.members.size(), most_members))) {
            const auto& change = *member.change;
            const auto said = tokens_of(change.before + ' ' + change.after);
            const auto topics = topics_of(change);
            for (std::size_t i = 0; i < clues_.size(); ++i)
                scores[i] = std::max(scores[i], score(clues_[i], member, said, topics));
        }
        if (const auto aspect = group.first().aspect;
            aspect == Aspect::session || aspect == Aspect::adjacency)
            for (const auto* edit : best_of(scores).edits)
                for (const auto& member : group.members)
                    ended_[edit].emplace(member.change->node, member.change->names.back());
        return scores;
    }

    Suspects best_of(const Scores& scores) const {
        const auto top = scores.empty() ? 0 : std::ranges::max(scores);
        Suspects best{.are_likely = top >= weight::same_topic};
        for (std::size_t i = 0; i < scores.size(); ++i)
            if (scores[i] == top)
                best.edits.push_back(&clues_[i].edit);
        return best;
    }

private:
    int score(const EditClues& clues, const Difference& difference, const std::set<std::string>& said,
              const Strings& topics) const {
        const auto& change = *difference.change;
        const bool is_here = clues.is_on(change.node);
        const auto names = [&](const std::string& word) { return clues.tokens.contains(word); };
        const auto is_neighbor = [&](const std::string& word) {
            return names(word) && (net::Address::parse(word) || before_.knows({change.node, word}));
        };
        const auto was_ended = [&](const Place& end) {
            return end.first == change.node && said.contains(end.second);
        };
        const bool names_subject = is_here ? std::ranges::any_of(change.names, names) || names(change.table)
                                           : faces(clues, change.node);
        return prefix_score(clues, difference) +
               (is_here                          ? weight::same_node
                : said.contains(clues.edit.node) ? weight::nearby_node
                                                 : 0) +
               (!names_subject ? 0
                : is_here      ? weight::same_name
                               : weight::same_neighbor) +
               (is_here && std::ranges::any_of(said, is_neighbor) ? weight::same_neighbor : 0) +
               (std::ranges::any_of(or_empty(ended_, &clues.edit), was_ended) ? weight::ends_its_neighbor
                                                                              : 0) +
               (std::ranges::any_of(topics, [&](auto& topic) { return contains(clues.text, topic); })
                    ? weight::same_topic
                    : 0);
    }

    static int prefix_score(const EditClues& clues, const Difference& difference) {
        if (!difference.has_prefix())
            return 0;
        const auto covers = [&](const net::Prefix& prefix) {
            return prefix.length() > 0 && prefix.length() <= difference.prefix.length() &&
                   prefix.contains(difference.prefix.address());
        };
        // Many lines can name an address that traffic goes to, and only one kind of line loses it.
        if (difference.change->aspect != Aspect::traffic && is_in(difference.prefix, clues.prefixes))
            return weight::same_prefix;
        return std::ranges::any_of(clues.prefixes, covers) ? weight::covering_prefix : 0;
    }

    // Whether an edit on another node names an address of this one, or the interface towards it.
    bool faces(const EditClues& clues, const std::string& node) const {
        return std::ranges::any_of(clues.tokens, [&](const std::string& token) {
            const auto& neighbors = before_.neighbors_of({clues.edit.node, token});
            const auto address = net::Address::parse(token);
            return address ? before_.owns(node, *address)
                           : std::ranges::find(neighbors, node, &Place::first) != neighbors.end();
        });
    }

    std::vector<EditClues> clues_;
    const Snapshot& before_;
    std::map<const Edit*, std::set<Place>> ended_; ///< A node, with a neighbor or an interface of it.
};

} // namespace

std::vector<Suspects> blame(const std::vector<const Group*>& groups, const Edits& edits,
                            const Snapshot& before) {
    std::vector<std::size_t> order(groups.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t i) { return groups[i]->first().aspect; });

    Blamer blamer(edits, before);
    std::vector<Scores> scores(groups.size());
    std::map<net::Prefix, Scores> by_prefix;
    const auto shared_prefix = [&](std::size_t i) {
        return subject_of(groups[i]->first().aspect) ? nullptr : &groups[i]->members.front().prefix;
    };
    for (const auto i : order) {
        scores[i] = blamer.scores_of(*groups[i]);
        if (const auto* prefix = shared_prefix(i)) {
            auto& best = by_prefix.try_emplace(*prefix, edits.size()).first->second;
            std::ranges::transform(best, scores[i], best.begin(),
                                   [](int a, int b) { return std::max(a, b); });
        }
    }
    std::vector<Suspects> suspects;
    for (std::size_t i = 0; i < groups.size(); ++i) {
        if (const auto* prefix = shared_prefix(i))
            std::ranges::transform(scores[i], by_prefix.at(*prefix), scores[i].begin(),
                                   [](int a, int b) { return std::midpoint(b, a); });
        suspects.push_back(blamer.best_of(scores[i]));
    }
    return suspects;
}

} // namespace netdryrun::diff

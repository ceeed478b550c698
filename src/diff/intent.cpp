#include "netdryrun/diff/intent.hpp"

#include "netdryrun/diff/implied.hpp"

#include <fmt/format.h>

namespace netdryrun::diff {
namespace {

// What the best path has instead of what was declared.
Strings mismatches(const Declaration& declaration, const std::string& node, const Routers& after) {
    const auto* best = best_path(after, node, declaration.vrf, declaration.prefix);
    if (!best)
        return {"there is no best path"};
    Strings found;
    const auto attributes = attributes_of(*best);
    for (const auto& [name, wanted] : declaration.to)
        if (attributes.at(name) != wanted)
            found.push_back(fmt::format("its {} is '{}', not '{}'", name, attributes.at(name), wanted));
    return found;
}

bool explains(const Declaration& declaration, const Change& change) {
    if (subject_of(declaration.aspect))
        return declaration.goes == change.attribute;
    if (declaration.aspect == Aspect::route)
        return declaration.next_hops.empty() || declaration.next_hops == change.next_hops;
    if (declaration.aspect != Aspect::best_path)
        return true;
    const auto wanted = declaration.to.find(change.attribute);
    return wanted != declaration.to.end() && wanted->second == change.after;
}

std::string expectation(const Declaration& declaration, const std::string& node) {
    Strings names;
    for (const auto& [name, value] : declaration.to)
        names.push_back(name);
    const Change change{.aspect = declaration.aspect,
                        .node = node,
                        .vrf = declaration.vrf,
                        .names = declaration.names,
                        .attribute = declaration.goes + join(names, " and "),
                        .table = declaration.table};
    const Difference imagined{std::make_shared<Change>(change), declaration.prefix};
    return fmt::format("{}: it is declared that {}{}", declaration.place, Group{{imagined}}.summary(),
                       declaration.next_hops.empty() ? "" : " to " + join(declaration.next_hops, " and "));
}

/// Finds the differences that a declaration speaks of.
class DifferenceIndex {
public:
    explicit DifferenceIndex(Differences& differences) {
        sorted_.reserve(differences.size());
        for (auto& difference : differences)
            sorted_.push_back(&difference);
        std::ranges::sort(sorted_, {}, key_of);
    }

    std::span<Difference* const> about(const Declaration& declaration, const std::string& node) const {
        const Where where{declaration.aspect, node, declaration.vrf, declaration.table, declaration.names};
        const auto& prefix = declaration.prefix;
        const auto first = std::ranges::lower_bound(sorted_, Key(where, prefix), {}, key_of);
        return {first, std::find_if_not(first, sorted_.end(), [&](const Difference* difference) {
                    return key_of(difference).first == where &&
                           (subject_of(declaration.aspect) ? prefix.contains(difference->prefix.address())
                                                           : prefix == difference->prefix);
                })};
    }

private:
    using Where = std::tuple<Aspect, std::string_view, std::string_view, std::string_view, const Strings&>;
    using Key = std::pair<Where, net::Prefix>;

    static Key key_of(const Difference* difference) {
        const auto& change = *difference->change;
        return {{change.aspect, change.node, change.vrf, change.table, change.names}, difference->prefix};
    }

    std::vector<Difference*> sorted_;
};

} // namespace

Strings apply_intent(const Intent& intent, Differences& differences, const Snapshot& before,
                     const Snapshot& after) {
    if (intent.empty())
        return {};
    const DifferenceIndex index(differences);
    Strings unmet;
    for (const auto& declaration : intent) {
        for (const auto& node : declaration.nodes) {
            bool happened = false;
            for (auto* difference : index.about(declaration, node))
                if (explains(declaration, *difference->change))
                    happened = difference->declared = true;
            const auto instead = declaration.aspect == Aspect::best_path
                                     ? mismatches(declaration, node, after.routers)
                                     : Strings();
            if (!happened || !instead.empty())
                unmet.push_back(expectation(declaration, node) + ", but " +
                                (instead.empty() ? "that did not happen" : join(instead, " and ")));
        }
    }
    declare_implied(differences, before, after);
    return unmet;
}

} // namespace netdryrun::diff

#include "netdryrun/diff/intent.hpp"

#include <fmt/format.h>

namespace netdryrun::diff {
namespace {

// What the best path has instead of what was declared.
Strings mismatches(const Declaration& declaration, const std::string& node, const Routers& after) {
    const auto* best =
        best_path(after, node, declaration.vrf, net::Prefix::parse(declaration.subject).value());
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
    if (declaration.aspect == Aspect::session)
        return declaration.goes == change.attribute;
    if (declaration.aspect != Aspect::best_path)
        return true;
    const auto wanted = declaration.to.find(change.attribute);
    return wanted != declaration.to.end() && wanted->second == change.after;
}

std::string expectation(const Declaration& declaration, const std::string& node) {
    Strings names;
    for (const auto& [name, value] : declaration.to)
        names.push_back(name);
    const Change change{declaration.aspect, node, declaration.vrf, declaration.subject,
                        declaration.goes + join(names, " and ")};
    const Difference imagined{std::make_shared<Change>(change),
                              net::Prefix::parse(declaration.subject).value_or(net::Prefix())};
    return fmt::format("{}: it is declared that {}", declaration.place, Group{{imagined}}.summary());
}

} // namespace

Strings apply_intent(const Intent& intent, std::vector<Difference>& differences, const Routers& after) {
    if (intent.empty())
        return {};
    using Place = std::tuple<Aspect, std::string_view, std::string_view, net::Prefix, std::string_view>;
    const auto place_of = [](const Difference* difference) {
        const auto& change = *difference->change;
        return Place{change.aspect, change.node, change.vrf, difference->prefix, change.neighbor};
    };
    std::vector<Difference*> by_place;
    by_place.reserve(differences.size());
    for (auto& difference : differences)
        by_place.push_back(&difference);
    std::ranges::sort(by_place, {}, place_of);

    Strings unmet;
    for (const auto& declaration : intent) {
        for (const auto& node : declaration.nodes) {
            const auto place = declaration.aspect == Aspect::session
                                   ? Place{declaration.aspect, node, declaration.vrf, {}, declaration.subject}
                                   : Place{declaration.aspect, node, declaration.vrf,
                                           net::Prefix::parse(declaration.subject).value(), ""};
            bool happened = false;
            for (auto* difference : std::ranges::equal_range(by_place, place, {}, place_of))
                if (explains(declaration, *difference->change))
                    happened = difference->declared = true;
            const auto instead =
                declaration.aspect == Aspect::best_path ? mismatches(declaration, node, after) : Strings();
            if (!happened || !instead.empty())
                unmet.push_back(expectation(declaration, node) + ", but " +
                                (instead.empty() ? "that did not happen" : join(instead, " and ")));
        }
    }
    return unmet;
}

} // namespace netdryrun::diff

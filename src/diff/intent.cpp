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

bool explains(const Declaration& declaration, const Difference& difference) {
    if (declaration.aspect == Aspect::session)
        return declaration.goes == difference.attribute;
    if (declaration.aspect != Aspect::best_path)
        return true;
    const auto wanted = declaration.to.find(difference.attribute);
    return wanted != declaration.to.end() && wanted->second == difference.after;
}

std::string expectation(const Declaration& declaration, const std::string& node) {
    Strings names;
    for (const auto& [name, value] : declaration.to)
        names.push_back(name);
    const Difference imagined{declaration.aspect, declaration.vrf, declaration.subject,
                              declaration.goes + join(names, " and "), node};
    return fmt::format("{}: it is declared that {}", declaration.place, Group{{imagined}}.summary());
}

} // namespace

Strings apply_intent(const Intent& intent, std::vector<Difference>& differences, const Routers& after) {
    std::map<std::tuple<Aspect, std::string, std::string, std::string>, std::vector<Difference*>> by_place;
    for (auto& difference : differences)
        by_place[{difference.aspect, difference.vrf, difference.subject, difference.node}].push_back(
            &difference);

    Strings unmet;
    for (const auto& declaration : intent) {
        for (const auto& node : declaration.nodes) {
            bool happened = false;
            for (auto* difference :
                 by_place[{declaration.aspect, declaration.vrf, declaration.subject, node}])
                if (explains(declaration, *difference))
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

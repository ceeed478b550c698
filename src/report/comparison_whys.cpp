#include "netdryrun/diff/blame.hpp"
#include "netdryrun/report/comparison.hpp"

namespace netdryrun::report {
namespace {

// Edits on several nodes that fit alike establish no cause.
Why why_from(const std::vector<const diff::Edit*>& suspects) {
    constexpr std::size_t longest_edit = 400;
    if (suspects.empty())
        return {.text = "no line of the labs' files accounts for it"};
    const auto& first = *suspects.front();
    if (std::ranges::all_of(suspects, [&](const diff::Edit* edit) { return edit->node == first.node; })) {
        const auto cause =
            one_line(first.str(), longest_edit) +
            (suspects.size() == 1 ? "" : ", with " + counted(suspects.size() - 1, "more line") + " like it");
        return {cause, cause, first.node, first.line().file, first.line().line};
    }
    Strings candidates;
    for (const auto* edit : suspects)
        candidates.push_back(fmt::format("{} ({})", one_line(edit->str(), longest_edit),
                                         input::locate(edit->line().file, {edit->line().line, 0})));
    candidates.resize(std::min<std::size_t>(candidates.size(), 3));
    return {.text = fmt::format("{} fit alike: {}", counted(suspects.size(), "changed line"),
                                join(candidates, "; "))};
}

// New software can change anything, so only a line that has more to speak for it is blamed instead.
Why why_from(const diff::Suspects& suspects, const std::string& software_changes) {
    if (software_changes.empty() || suspects.are_likely)
        return why_from(suspects.edits);
    if (suspects.edits.empty())
        return {software_changes, software_changes};
    return {.text = software_changes + "; or " + why_from(suspects.edits).text};
}

} // namespace

void Comparison::explain(const diff::Edits& edits) {
    // In a sweeping change, the others take the answer of one that changes alike.
    constexpr std::size_t most_weighed = 1'000'000, most_explained = 2000;
    const auto room = std::min(most_explained, most_weighed / (edits.size() + 1));
    std::set<std::size_t> chosen;
    for (const auto& headline : headlines)
        if (chosen.size() < room)
            chosen.insert(headline.place);
    for (std::size_t i = 0; i < differences.size() && chosen.size() < room; ++i)
        chosen.insert(i);
    std::vector<const diff::Group*> groups;
    std::ranges::transform(chosen, std::back_inserter(groups),
                           [&](std::size_t i) { return &differences[i]; });

    whys.assign(differences.size(), nullptr);
    std::map<const diff::Change*, std::shared_ptr<const Why>> by_change;
    const auto upgrades = software_changes();
    auto place = chosen.begin();
    for (const auto& suspects : diff::blame(groups, edits, before.snapshot)) {
        whys[*place] = std::make_shared<Why>(why_from(suspects, upgrades));
        has_likely_cause |= suspects.are_likely && !differences[*place].declared;
        by_change.emplace(&differences[*place].first(), whys[*place]);
        ++place;
    }
    const auto unexplained =
        std::make_shared<Why>(Why{.text = "not looked into, as there are too many differences"});
    for (std::size_t i = 0; i < differences.size(); ++i)
        if (!whys[i])
            whys[i] = by_change.try_emplace(&differences[i].first(), unexplained).first->second;
}

std::vector<DifferencesOfCause> Comparison::by_cause() const {
    std::vector<DifferencesOfCause> groups;
    std::map<std::string_view, std::size_t> places;
    for (const auto& headline : headlines) {
        if (headline.first.declared)
            continue;
        const auto& why = *whys.at(headline.place);
        const auto [place, is_new] = places.try_emplace(why.text, groups.size());
        if (is_new)
            groups.push_back({&why});
        groups[place->second].headlines.push_back(&headline);
    }
    return groups;
}

} // namespace netdryrun::report

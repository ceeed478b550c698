#include "netdryrun/engine/progress.hpp"

#include <fmt/format.h>

namespace netdryrun::engine {

void Progress::enter(std::string next) {
    phase = std::move(next);
    false_checks.clear();
    unrest.clear();
    if (on_phase)
        on_phase(*this);
}

std::string Progress::headline() const {
    return phase + (total > 0 ? fmt::format(", {}/{} done", done, total) : "");
}

Strings Progress::awaited(std::size_t most) const {
    const auto all = labs.size() + false_checks.size() + unrest.size();
    const auto room = all > most && most > 1 ? most - 1 : most;
    // Unrest is often why the checks are false, so however many they are, it keeps a share.
    const auto room_for_checks = room - std::min(unrest.size(), room / 3);
    Strings shown;
    for (auto lab = labs.begin(); lab != labs.end() && shown.size() < room; ++lab)
        shown.push_back(lab->first + ": " + lab->second->str());
    for (auto check = false_checks.begin(); check != false_checks.end() && shown.size() < room_for_checks;
         ++check)
        shown.push_back(check->second);
    for (auto what = unrest.begin(); what != unrest.end() && shown.size() < room; ++what)
        shown.push_back("not at rest: " + *what);
    if (room < most)
        shown.push_back(fmt::format("and {} more", all - shown.size()));
    return shown;
}

std::string Progress::str() const {
    const auto first = awaited(1);
    return headline() + (first.empty() ? "" : "; " + first.front());
}

} // namespace netdryrun::engine

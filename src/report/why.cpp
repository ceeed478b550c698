#include "netdryrun/report/report.hpp"

namespace netdryrun::report {

std::vector<FailureGroup> group_by_cause(const std::vector<const CheckResult*>& failures) {
    std::vector<FailureGroup> groups;
    std::map<std::string_view, std::size_t> places;
    for (const auto* check : failures) {
        const auto* why = check->why ? &*check->why : nullptr;
        const auto place = why && !why->cause.empty()
                               ? places.emplace(why->cause, groups.size()).first->second
                               : groups.size();
        if (place == groups.size())
            groups.push_back({why});
        groups[place].checks.push_back(check);
    }
    return groups;
}

} // namespace netdryrun::report

#include "netdryrun/report/report.hpp"

#include <functional>

namespace netdryrun::report {

std::string Why::place() const {
    return file.empty() ? "" : input::locate(file, {line, 0});
}

std::string Why::str() const {
    return file.empty() ? text : text + " (" + place() + ")";
}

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

std::vector<FailureGroup> causes_of(const std::vector<const CheckResult*>& failures) {
    auto groups = group_by_cause(failures);
    std::erase_if(groups, std::not_fn(&FailureGroup::has_cause));
    return groups;
}

} // namespace netdryrun::report

#include "netdryrun/report/comparison.hpp"

namespace netdryrun::report {
namespace {

std::array<std::pair<const char*, const Side*>, 2> sides_of(const Comparison& comparison) {
    return {{{"BEFORE", &comparison.before}, {"AFTER", &comparison.after}}};
}

Strings doubts(const Comparison& comparison) {
    Strings found;
    for (const auto& [name, side] : sides_of(comparison)) {
        if (!side->snapshot.restless.empty())
            found.push_back(
                fmt::format("{} never became quiet: {}", name, join_some(side->snapshot.restless)));
        else if (!side->snapshot.shows_working_network())
            found.push_back(fmt::format(
                "{} never showed a working network: no session, adjacency or learned route", name));
    }
    return found;
}

} // namespace

Strings Comparison::gaps() const {
    Strings found;
    for (const auto& [name, side] : sides_of(*this))
        for (const auto& gap : side->snapshot.gaps)
            if (!gap.is_among(excluded) && !is_in(gap.str(), found))
                found.push_back(gap.str());
    return found;
}

bool Comparison::has_identical_files() const {
    // Check files aside, which no router reads. Paths count, as the same two configs may have been swapped.
    const auto lab_files = [](const Side& side) {
        auto files = side.report.tested.files;
        const auto own = fs::path(side.report.tested.config).filename().string();
        if (!side.report.checks.empty() || own.starts_with("netdryrun."))
            files.erase(own);
        return files;
    };
    return before.report.tested.complete && after.report.tested.complete &&
           lab_files(before) == lab_files(after);
}

std::size_t Comparison::undeclared() const {
    return static_cast<std::size_t>(std::ranges::count(differences, false, &diff::Group::declared));
}

void Comparison::find_differences(const diff::Intent& intent) {
    // A router that one side could not read would look as if it had lost every route.
    Strings unread;
    for (const auto& [name, side] : sides_of(*this))
        for (const auto& gap : side->snapshot.gaps)
            if (gap.family.empty())
                unread.push_back(gap.node);
    auto found = diff::differences(before.snapshot.routers, after.snapshot.routers, unread);
    unmet_intent = apply_intent(intent, found, after.snapshot.routers);
    differences = grouped(std::move(found));
    headlines = headlines_of(differences);
}

void Comparison::conclude() {
    for (const auto& [name, side] : sides_of(*this)) {
        if (error.empty() && !side->report.error.empty())
            error = fmt::format("{}: {}", name, side->report.error);
        for (auto warning : side->report.all_warnings())
            if (!is_in(warning, warnings) && (side == &after || warning.code != "boot_error"))
                warnings.push_back(std::move(warning));
    }
    status = Status::error;
    if (!error.empty()) {
        differences.clear();
        headlines.clear();
        unmet_intent.clear();
        return;
    }
    if (has_identical_files())
        warnings.push_back(
            {"identical_files", "", "the two labs' files are identical, so no change was tested"});

    auto reasons = doubts(*this);
    const bool has_failed =
        undeclared() > 0 || !unmet_intent.empty() || after.report.status == Status::failed;
    if (!has_failed && !gaps().empty())
        reasons.push_back(fmt::format("could not snapshot {}; --exclude leaves a node or a family out",
                                      join_some(gaps(), 6)));
    if (!has_failed && after.report.status == Status::inconclusive)
        reasons.push_back("the checks of AFTER were inconclusive: " + after.report.inconclusive_reason);
    inconclusive_reason = join(reasons, "; ");
    status = !reasons.empty() ? Status::inconclusive : has_failed ? Status::failed : Status::passed;
}

void Comparison::withdraw(const std::string& reason) {
    error += (error.empty() ? "" : "\n") + reason;
    inconclusive_reason.clear();
    status = Status::error;
    if (after.report.status == Status::passed)
        after.report.withdraw(reason);
}

std::string Comparison::outcome() const {
    if (status == Status::error)
        return error;
    const auto left_out = excluded.empty() ? "" : "; excluded: " + one_line(join_some(excluded, 10), 500);
    if (status == Status::inconclusive)
        return inconclusive_reason + left_out;
    Strings parts{differences.empty()
                      ? "no difference"
                      : fmt::format("{}, {} declared", counted(undeclared(), "undeclared difference"),
                                    differences.size() - undeclared())};
    if (!unmet_intent.empty())
        parts.push_back(counted(unmet_intent.size(), "declared change") + " did not happen");
    if (!after.report.checks.empty())
        parts.push_back(after.report.outcome());
    return join(parts, "; ") + left_out;
}

Comparison unfinished_comparison() {
    return {.error = std::string(unfinished), .started = timestamp()};
}

} // namespace netdryrun::report

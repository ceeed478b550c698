#include "netdryrun/report/comparison.hpp"

namespace netdryrun::report {
namespace {

std::array<std::pair<const char*, const Side*>, 2> sides_of(const Comparison& comparison) {
    return {{{"BEFORE", &comparison.before}, {"AFTER", &comparison.after}}};
}

// BEFORE came to rest, and AFTER could not, as something that nobody declared never came up.
bool is_after_stuck(const Comparison& comparison) {
    const auto& before = comparison.before.snapshot;
    return before.restless.empty() && before.shows_working_network() &&
           std::ranges::any_of(comparison.differences, [](const diff::Group& group) {
               const auto& change = group.first();
               return !group.declared &&
                      (change.aspect == diff::Aspect::session || change.aspect == diff::Aspect::adjacency) &&
                      is_one_of(change.attribute, {"down", "stuck", "added"});
           });
}

Strings doubts(const Comparison& comparison) {
    Strings found;
    if (is_after_stuck(comparison))
        return found;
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

// Each node that both sides have.
std::vector<std::pair<const NodeInfo*, const NodeInfo*>> common_nodes(const Comparison& comparison) {
    std::vector<std::pair<const NodeInfo*, const NodeInfo*>> pairs;
    const auto& earlier = comparison.before.report.environment.nodes;
    for (const auto& node : comparison.after.report.environment.nodes)
        if (const auto same = std::ranges::find(earlier, node.name, &NodeInfo::name); same != earlier.end())
            pairs.emplace_back(&*same, &node);
    return pairs;
}

// The routers whose new image did not run.
Strings untested_upgrades(const Comparison& comparison) {
    Strings nodes;
    if (comparison.after.report.environment.runtime == "netns")
        for (const auto& [was, is] : common_nodes(comparison))
            if (was->image != is->image && !is->software.empty() && is->digest.empty())
                nodes.push_back(is->name);
    return nodes;
}

} // namespace

std::string Comparison::software_changes() const {
    std::map<std::string, Strings> nodes_by_change;
    for (const auto& [was, is] : common_nodes(*this))
        if (!was->software.empty() && !is->software.empty() && was->software != is->software)
            nodes_by_change[fmt::format("from {} to {}", was->software, is->software)].push_back(is->name);
    Strings changes;
    for (const auto& [change, nodes] : nodes_by_change)
        changes.push_back(join_some(nodes) + " went " + change);
    return join(changes, "; ");
}

Strings Comparison::gaps() const {
    Strings found;
    for (const auto& [name, side] : sides_of(*this))
        for (const auto& gap : side->snapshot.gaps)
            if (!gap.is_among(excluded) && !is_in(gap.str(), found))
                found.push_back(gap.str());
    if (deep)
        std::ranges::copy(deep->troubles(), std::back_inserter(found));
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
    return !differs_in_node_settings && before.report.tested.complete && after.report.tested.complete &&
           lab_files(before) == lab_files(after);
}

std::size_t Comparison::undeclared() const {
    return static_cast<std::size_t>(std::ranges::count(differences, false, &diff::Group::declared));
}

void Comparison::take(diff::Differences found, const diff::Edits& edits) {
    if (deep)
        std::ranges::copy(deep->differences, std::back_inserter(found));
    const auto noted =
        std::stable_partition(found.begin(), found.end(), [](const diff::Difference& difference) {
            return difference.declared || !difference.is_noted();
        });
    notes = headlines_of(diff::grouped({noted, found.end()}));
    found.erase(noted, found.end());
    for (auto& difference : found)
        difference.note = diff::Note::none;
    differences = grouped(std::move(found));
    headlines = headlines_of(differences);
    explain(edits);
}

std::string Comparison::sample() const {
    const auto& snapshot = after.snapshot;
    if (snapshot.traffic.empty())
        return "";
    const auto sent = snapshot.traffic.size();
    return fmt::format("packets were sent for {} {} between {} addresses; {} got through before, {} after",
                       sent == snapshot.possible_flows ? "all" : fmt::format("a sample of {} of the", sent),
                       counted(snapshot.possible_flows, "flow"), snapshot.traffic_addresses,
                       before.snapshot.delivered_flows(), snapshot.delivered_flows());
}

void Comparison::conclude() {
    for (const auto& [name, side] : sides_of(*this)) {
        if (error.empty() && !side->report.error.empty())
            error = fmt::format("{}: {}", name, side->report.error);
        auto own = side->report.all_warnings();
        std::ranges::copy(side->snapshot.warnings, std::back_inserter(own));
        for (auto& warning : own)
            if (!is_in(warning, warnings) && (side == &after || warning.code != "boot_error"))
                warnings.push_back(std::move(warning));
    }
    status = Status::error;
    if (!error.empty()) {
        differences.clear();
        whys.clear();
        headlines.clear();
        notes.clear();
        unmet_intent.clear();
        return;
    }
    if (has_identical_files())
        warnings.push_back(
            {"identical_files", "", "the two labs' files are identical, so no change was tested"});
    if (const auto nodes = untested_upgrades(*this); !nodes.empty())
        warnings.push_back({"image_not_tested", "",
                            fmt::format("the new image of {} did not run, so that change was not tested; "
                                        "pull it, and use --images own",
                                        join_some(nodes))});

    if (!after.snapshot.restless.empty() && is_after_stuck(*this))
        warnings.push_back(
            {"not_quiet", "", "AFTER was compared as it was stuck: " + join_some(after.snapshot.restless)});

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
    if (const auto changes = software_changes(); !changes.empty())
        parts.push_back(one_line(changes, 500));
    if (!unmet_intent.empty())
        parts.push_back(counted(unmet_intent.size(), "declared change") + " did not happen");
    if (deep)
        parts.push_back(deep->outcome());
    if (!after.report.checks.empty())
        parts.push_back(after.report.outcome());
    return join(parts, "; ") + left_out;
}

Report Comparison::as_report() const {
    auto report = after.report;
    report.status = status;
    report.error = error;
    report.inconclusive_reason = inconclusive_reason;
    report.warnings = warnings;
    return report;
}

std::string_view reason_for(diff::Note note) {
    return note == diff::Note::boot_order    ? "BEFORE ends like this too on some boots"
           : note == diff::Note::consequence ? "it follows from another difference"
                                             : "nothing is lost by it";
}

Comparison unfinished_comparison() {
    return {.error = std::string(unfinished), .started = timestamp()};
}

} // namespace netdryrun::report

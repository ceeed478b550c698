#include "netdryrun/input/yaml_writer.hpp"
#include "netdryrun/report/json.hpp"
#include "netdryrun/report/markdown_parts.hpp"
#include "netdryrun/report/mutation.hpp"

namespace netdryrun::report {
namespace {

boost::json::object mutant_json(const Mutant& mutant) {
    boost::json::object entry{
        {"file", to_json(mutant.file)}, {"line", mutant.line}, {"change", to_json(mutant.change)}};
    if (mutant.outcome == Mutant::Outcome::not_tried) {
        entry["error"] = text_or_null(mutant.detail);
        return entry;
    }
    entry["outcome"] = name_of(mutant.outcome);
    entry["suggested_check"] = mutant.suggestion.empty() ? boost::json::value() : to_json(mutant.suggestion);
    entry["caught_by"] = text_or_null(mutant.detail);
    entry["effects"] = to_json(mutant.effects);
    return entry;
}

std::string survivor_markdown(const Mutant& mutant) {
    return fmt::format("❌ {}\n\nThen {}. {}", md::code(mutant.str()), md::code(mutant.main_effect()),
                       mutant.suggestion.empty()
                           ? "No check was found that would notice.\n\n"
                           : "This check would notice:\n\n" +
                                 md::fenced("- " + input::flow_yaml(mutant.suggestion)));
}

} // namespace

std::string mutation_json(const Mutation& mutation) {
    using enum Mutant::Outcome;
    boost::json::array tried, untried;
    for (const auto& mutant : mutation.mutants)
        (mutant.outcome == not_tried ? untried : tried).push_back(mutant_json(mutant));
    boost::json::object summary;
    for (const auto outcome : {caught, survived, no_effect, not_tried})
        summary[name_of(outcome)] = mutation.with(outcome).size();
    const boost::json::object shard{{"index", mutation.shard.index},
                                    {"count", mutation.shard.count},
                                    {"mutants_in_all_shards", mutation.in_all_shards}};
    const auto& original = mutation.original;
    return json_text(boost::json::object{
        {"schema", "netdryrun.mutate/v1"},
        {"status", name_of(mutation.status)},
        {"started", mutation.started},
        {"finished", mutation.finished},
        {"duration_s", rounded(mutation.duration)},
        {"error", text_or_null(mutation.error)},
        {"inconclusive_reason", text_or_null(mutation.inconclusive_reason)},
        {"summary", summary},
        {"shard", shard},
        {"mutants", tried},
        {"not_tried", untried},
        {"not_compared", to_json(mutation.not_compared)},
        {"original", original.checks.empty() ? boost::json::value() : to_json(original)}});
}

std::string mutation_markdown(const Mutation& mutation) {
    const bool has_verdict = mutation.error.empty() && mutation.inconclusive_reason.empty();
    auto text = mutation.status == Status::failed ? fmt::format("## ❌ {}\n\n", weak_checks_verdict)
                                                  : md::heading(mutation.status);
    text += has_verdict ? mutation.outcome() + ".\n\n" : md::fenced(mutation.outcome());
    const auto survivors = mutation.with(Mutant::Outcome::survived);
    return text +
           md::as_many_as_fit(survivors.size(), md::findings_budget,
                              [&](std::size_t i) { return survivor_markdown(*survivors[i]); }) +
           md::hash_list({&mutation.original.tested}, "Tested files (SHA-256)");
}

} // namespace netdryrun::report

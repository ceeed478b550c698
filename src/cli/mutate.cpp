// `mutate`.
#include "netdryrun/workflow/mutate/mutate.hpp"

#include "netdryrun/cli/report_files.hpp"
#include "netdryrun/cli/run_shown.hpp"
#include "netdryrun/input/yaml_writer.hpp"

namespace netdryrun::cli {
namespace {

using report::Mutant;

void print_mutant(Console& console, const Mutant& mutant) {
    static const std::map<Mutant::Outcome, std::pair<Tone, std::string_view>> labels{
        {Mutant::Outcome::caught, {Tone::good, "  [CAUGHT]"}},
        {Mutant::Outcome::survived, {Tone::bad, "  [SURVIVED]"}},
        {Mutant::Outcome::no_effect, {Tone::faint, "  [NO EFFECT]"}},
        {Mutant::Outcome::not_tried, {Tone::doubtful, "  [NOT TRIED]"}}};
    const auto& [tone, label] = labels.at(mutant.outcome);
    console.say(tone, label,
                " " + one_line(mutant.str(), 400) +
                    (mutant.detail.empty() ? "" : " -- " + one_line(mutant.detail, 300)));
}

// As entries for the check file: each check once, under the mistakes that it would notice.
void print_suggestions(Console& console, const report::Mutation& mutation) {
    auto survivors = mutation.with(Mutant::Outcome::survived);
    if (!survivors.empty())
        console.say(fmt::format("\nNo check noticed these mistakes. To add to the checks of {}:",
                                one_line(mutation.original.config)));
    for (auto next = survivors.begin(); next != survivors.end();) {
        const auto& check = (*next)->suggestion;
        const auto end = std::stable_partition(next, survivors.end(),
                                               [&](const Mutant* each) { return each->suggestion == check; });
        console.say("");
        for (; next != end; ++next) {
            console.say("  # " + one_line((*next)->str(), 400));
            console.say(Tone::faint, "  #   then " + one_line((*next)->main_effect(), 400), "");
        }
        console.say(check.empty() ? "  # No check was found that passes now and fails then."
                                  : "  - " + input::flow_yaml(check));
    }
}

void print_mutation(Console& console, const report::Mutation& mutation) {
    const auto& original = mutation.original;
    for (const auto* check : original.failures())
        if (check->finished)
            print_check(console, *check, original.config);
    print_causes(console, original);
    for (const auto& warning : original.all_warnings())
        console.warn(warning);
    if (mutation.error != workflow::interrupted)
        print_suggestions(console, mutation);
    print_closing(console, mutation.status, mutation.outcome(),
                  mutation.error.empty() ? fmt::format("{:.1f}s, {} runtime", mutation.duration.count(),
                                                       original.environment.runtime)
                                         : "");
}

} // namespace

int mutate(const Settings& settings) {
    process::defer_interrupts();
    auto mutation = report::unfinished_mutation();
    const report::Documents documents{
        {settings.reports.json, [&] { return report::mutation_json(mutation); }},
        {settings.reports.markdown, [&] { return report::mutation_markdown(mutation); }}};
    report::claim(documents);

    Console console;
    const workflow::MutationRequest request{
        .path = settings.paths.front(),
        .exclude = settings.exclude,
        .parallel = settings.parallel,
        .shard = settings.shard.value_or(report::Shard()),
        .options = settings.options,
        .load_options = load_options(),
        .on_tried = [&](const Mutant& mutant) { print_mutant(console, mutant); }};
    const int signal = run_shown(workflow::mutate, request, settings, "mutate", console, mutation);
    report::publish(documents, [&](const std::string& reason) { mutation.withdraw(reason); });
    add_to_job_summary([&] { return report::mutation_markdown(mutation); });
    print_mutation(console, mutation);
    return exit_status(mutation.status, signal);
}

} // namespace netdryrun::cli

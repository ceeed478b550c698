#include "netdryrun/engine/explaining.hpp"

#include "netdryrun/explain/explain.hpp"
#include "netdryrun/process/thread.hpp"

namespace netdryrun::engine {
namespace {

// What explaining may cost, however many checks have failed.
constexpr std::size_t most_explained = 500, most_questions = 5000, explained_together = 50;
constexpr Seconds longest_inquiry{60};

// The first failure of each type on each node, then the second of each, and so on, so that one fault with
// thousands of failures does not crowd out another.
std::vector<std::size_t> failures_in_turn(const CheckRun& run) {
    std::map<std::pair<std::string, std::string>, std::size_t> seen;
    std::vector<std::pair<std::size_t, std::size_t>> turns;
    for (std::size_t i = 0; i < run.results.size(); ++i)
        if (const auto& result = run.results[i]; result.finished && !result.passed)
            turns.emplace_back(seen[{result.type, result.node}]++, i);
    std::ranges::sort(turns);
    std::vector<std::size_t> failures;
    std::ranges::transform(turns, std::back_inserter(failures), [](const auto& turn) { return turn.second; });
    return failures;
}

report::Why why_of(const explain::Explanation& explanation) {
    constexpr std::size_t longest_text = 1000;
    const auto& cause = explanation.cause;
    return {one_line(explanation.text(), longest_text),
            one_line(cause.text, longest_text),
            cause.node,
            cause.line.file,
            cause.line.line,
            explanation.evidence};
}

class Explainer {
public:
    Explainer(LiveLab& lab, const CheckRun& run, Stop stop) : lab_(lab), run_(run), stop_(std::move(stop)) {}

    Task<> explain(std::span<const std::size_t> failures) {
        co_await take_survey();
        std::vector<explain::Witness> witnesses;
        for (std::size_t i = 0; i < run_.checks.size(); ++i)
            if (run_.results[i].finished)
                witnesses.push_back({&run_.checks[i], run_.results[i].passed});
        explain::Inquiry inquiry(*survey_, std::move(witnesses));

        failures = failures.first(std::min(failures.size(), most_explained));
        std::vector<std::size_t> open;
        const auto think = [&] {
            std::erase_if(open,
                          [&](std::size_t index) { return !has_time() || try_to_explain(inquiry, index); });
            return inquiry.take_open_questions();
        };
        const auto ask = [this](explain::Lookup* lookup) { return answer(*lookup); };
        for (std::size_t asked = 0;
             has_time() && asked < most_questions && !(open.empty() && failures.empty());) {
            for (; open.size() < explained_together && !failures.empty(); failures = failures.subspan(1))
                open.push_back(failures.front());
            const auto lookups = co_await process::on_thread(think);
            asked += lookups.size();
            co_await process::for_each(lookups, ask);
        }
    }

    /// By the check's place in the run.
    const std::map<std::size_t, report::Why>& whys() const { return whys_; }

private:
    bool has_time() const { return !stop_.stop_requested() && process::steady_now() < deadline_; }

    bool try_to_explain(explain::Inquiry& inquiry, std::size_t index) {
        const auto explanation = explain::explain(inquiry, run_.checks[index]);
        if (explanation)
            whys_.emplace(index, why_of(*explanation));
        return explanation.has_value();
    }

    Task<> take_survey() {
        net::Questions questions;
        Reading reading;
        for (const auto& node : lab_.topology().nodes) {
            const auto* known = or_empty(lab_.platforms(), node.name);
            const auto& own = known ? *known : platform::plain_host();
            if (own.routes() ? !own.answers(net::ConfigurationQuery())
                             : !platform::is_linux(node) && !node.is_bridge())
                reading.state.unreadable.emplace(
                    node.name, own.routes()
                                   ? fmt::format("the {} driver does not read configurations", own.name())
                                   : "its configuration is not understood");
            for (const auto& query : explain::Survey::queries())
                if (!node.is_bridge() && own.answers(query))
                    questions.push_back({node.name, query});
        }
        co_await lab_.read(questions, reading);
        const auto survey = [&] {
            explain::Survey::Written written;
            for (const auto& [node, own] : lab_.platforms())
                written[node] = own->configuration(lab_.topology(), *lab_.topology().find(node));
            return std::make_unique<explain::Survey>(lab_.topology(), std::move(reading.state),
                                                     std::move(written), run_.cuts);
        };
        survey_ = co_await process::on_thread(survey);
    }

    Task<> answer(explain::Lookup& lookup) {
        const net::Questions questions{lookup.question};
        Reading reading;
        co_await lab_.read(questions, reading);
        lookup.state = std::move(reading.state);
        lookup.evidence = std::move(reading.evidence);
        lookup.is_answered = true;
    }

    LiveLab& lab_;
    const CheckRun& run_;
    Stop stop_;
    Seconds deadline_ = process::steady_now() + longest_inquiry;
    std::unique_ptr<explain::Survey> survey_;
    std::map<std::size_t, report::Why> whys_;
};

} // namespace

Task<> explain_failures(LiveLab& lab, const CheckRun& run, Stop stop) {
    const auto failures = failures_in_turn(run);
    if (failures.empty() || stop.stop_requested())
        co_return;
    Explainer explainer(lab, run, stop);
    report::Why unexplained{
        .text = "not looked into, as the failures before it took all the time that is allowed"};
    try {
        co_await explainer.explain(failures);
    } catch (const std::exception& error) {
        unexplained.text = "the lab could not be looked into: " + one_line(error.what());
    }
    for (const auto index : stop.stop_requested() ? std::vector<std::size_t>() : failures)
        run.results[index].why = explainer.whys().contains(index) ? explainer.whys().at(index) : unexplained;
}

} // namespace netdryrun::engine

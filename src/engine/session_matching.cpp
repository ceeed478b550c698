#include "netdryrun/engine/session_matching.hpp"

#include "netdryrun/engine/rest.hpp"

namespace netdryrun::engine {
namespace {

class SessionMatcher {
public:
    SessionMatcher(LiveLab& lab, check::CheckFile& file) : lab_(lab), file_(file), lists_{&file.checks} {
        for (auto& scenario : file.scenarios)
            lists_.push_back(&scenario.checks);
        for (const auto* list : lists_)
            for (const auto& check : *list)
                if (check.expects.for_each_session)
                    add_pattern(check);
    }

    bool has_work() const { return !patterns_.empty(); }

    Task<> run(Stop stop) {
        Reading first, second;
        co_await lab_.read(questions_, first);
        if (is_final(first.state))
            co_return replace_patterns(first.state);
        const RestTerms terms{
            .start = lab_.now(), .deadline = lab_.now() + file_.timeout, .settle = lab_.timers().settle};
        Progress unseen;
        co_await await_rest(lab_, terms, unseen, stop);
        co_await lab_.read(questions_, second);
        if (!stop.stop_requested())
            replace_patterns(second.state);
    }

private:
    void add_pattern(const check::Check& check) {
        patterns_.push_back(&check);
        auto questions = check.expects.questions;
        if (or_empty(lab_.platforms(), check.node)->answers(net::BgpLeniencyQuery()))
            questions.push_back({check.node, net::BgpLeniencyQuery()});
        for (auto& question : questions)
            if (asked_.emplace(question.node, question.query.index()).second)
                questions_.push_back(std::move(question));
    }

    // An address may be yet to come, and a neighbor from a listen range is listed only once it has called.
    bool is_final(const net::LabState& state) const {
        return state.unreadable.empty() && std::ranges::all_of(patterns_, [&](const check::Check* check) {
                   const auto& leniency = state.of(check->node).bgp_leniency;
                   return !(leniency && leniency->accepts_unlisted_neighbors) &&
                          !check::match_sessions(*check, state).empty();
               });
    }

    void replace_patterns(const net::LabState& state) {
        if (!state.unreadable.empty())
            throw Error("{} cannot be read, so the sessions to check are not known: {}",
                        state.unreadable.begin()->first, state.unreadable.begin()->second);
        for (const auto* check : patterns_)
            if (const auto& peer = check->expects.for_each_session->choice.peer;
                check::match_sessions(*check, state).empty())
                throw Error("{}: {} has no BGP session {}",
                            input::locate(file_.lab.path.string(), check->position), check->node,
                            peer.empty() ? "for '*' to match" : "to " + peer);
        for (auto* list : lists_) {
            for (auto& check : std::exchange(*list, {})) {
                if (check.expects.for_each_session)
                    std::ranges::move(check::match_sessions(check, state), std::back_inserter(*list));
                else
                    list->push_back(std::move(check));
            }
        }
    }

    LiveLab& lab_;
    check::CheckFile& file_;
    std::vector<std::vector<check::Check>*> lists_;
    std::vector<const check::Check*> patterns_;
    net::Questions questions_;
    std::set<std::pair<std::string, std::size_t>> asked_;
};

} // namespace

Task<bool> match_sessions(LiveLab& lab, check::CheckFile& file, Stop stop) {
    SessionMatcher matcher(lab, file);
    if (matcher.has_work())
        co_await matcher.run(stop);
    co_return matcher.has_work();
}

} // namespace netdryrun::engine

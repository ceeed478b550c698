#include "netdryrun/engine/rest.hpp"

namespace netdryrun::engine {
namespace {

constexpr Seconds eager_interval{0.5};

Seconds longest_delay_on(const net::NodeState& router) {
    Seconds longest{0};
    for (const auto& session : router.sessions)
        if (session.established())
            longest = std::max(longest, session.advertisement_delay);
    return longest + router.update_delay;
}

class RestWait {
public:
    RestWait(LiveLab& lab, const RestTerms& terms, Progress& progress)
        : lab_(lab), terms_(terms), progress_(progress), history_(lab.rest_history()),
          interval_(lab.timers().interval) {}

    Task<Rest> run(Stop stop) {
        while (!stop.stop_requested()) {
            end_soak_if_slow();
            const auto due = std::min(next_look(), has_looked() ? end() : process::never);
            if (has_looked() && (history_.still_since() || awaits_only_the_lab_))
                co_await lab_.clock().sleep_while_idle(due, end(), stop);
            else if (due > lab_.now())
                co_await lab_.clock().sleep_until(due, stop);
            if (stop.stop_requested())
                break;

            const auto began = lab_.now();
            // What was still before this wait began may well have moved since, and tables are costly.
            const bool with_tables = terms_.with_tables && has_looked() && is_over(began);
            co_await look(with_tables);
            // A router that has died will not come to rest.
            if (const auto count = rest_.last_look.state.unreadable.size();
                std::exchange(unreadable_, count) < count)
                co_await lab_.require_no_losses(stop);
            look_took_ = lab_.now() - began;
            // A lab is given up on only for what a look saw that began after the deadline.
            if (is_over(history_.still_since() ? lab_.now() : began) && with_tables == terms_.with_tables)
                break;
        }
        add_warnings();
        co_return std::move(rest_);
    }

private:
    bool has_looked() const { return history_.last_look() >= terms_.start; }
    bool is_over(Seconds time) const { return time + rounding_slack >= end(); }

    void end_soak_if_slow() {
        const auto left = terms_.not_before - lab_.now();
        if (!terms_.is_soak || !lab_.timers().is_soak_optional || left <= interval_ ||
            lab_.clock().skips_idle_time())
            return;
        soak_left_out_ = left;
        terms_.not_before -= left;
        terms_.deadline -= left;
    }

    // When the wait ends unless a look shows something new.
    Seconds end() const {
        if (const auto still = history_.still_since())
            return std::max(
                {terms_.not_before, *still + terms_.settle, history_.last_unrest() + stillness_needed()});
        return std::max({terms_.not_before, terms_.start + std::min(interval_, eager_interval),
                         terms_.deadline + stillness_needed() + longest_timer_seen_});
    }

    // Looks fall on the grid of the checks' samples, and share their processes.
    Seconds next_look() const {
        if (!has_looked())
            return terms_.start;
        const auto last = *history_.last_look();
        const auto on_grid = terms_.start + next_on_grid(last - terms_.start, interval_);
        // A large lab still gets half of the time for converging.
        return terms_.is_eager && !history_.still_since() && !lab_.clock().skips_idle_time()
                   ? std::min(on_grid, last + std::max(eager_interval - look_took_, look_took_))
                   : on_grid;
    }

    Seconds stillness_needed() const {
        return longest_delay_ > Seconds(0) ? longest_delay_ + interval_ : Seconds(0);
    }

    // Timers that together outlast the window could delay a leak past it. Then nothing may have moved for as
    // long as the longest of them, which covers a path of any number of hops.
    void note_advertisement_timers(const net::LabState& state) {
        Seconds longest{0}, total{0};
        for (const auto& [node, own] : state.nodes) {
            longest = std::max(longest, longest_delay_on(own));
            total += longest_delay_on(own);
        }
        if (total >= terms_.settle + terms_.window)
            longest_delay_ = std::max(longest_delay_, longest);
    }

    void ask_routers(const net::Query& query, net::Questions& questions) const {
        for (const auto& [node, own] : lab_.platforms())
            if (own->routes() && own->answers(query) && !is_in(node, terms_.unread) && !lab_.is_halted(node))
                questions.push_back({node, query});
    }

    net::Questions about_down_sessions(const net::LabState& state) const {
        net::Questions questions;
        bool is_any_down = false;
        for (const auto& [node, own] : state.nodes) {
            for (const auto& session : own.sessions) {
                if (session.established())
                    continue;
                is_any_down = true;
                const net::LookupQuery lookup{session.vrf, session.remote_address.value_or(net::Address())};
                if (session.interface.empty() && !lookup.address.is_link_local() &&
                    lab_.platforms().at(node)->answers(lookup))
                    questions.push_back({node, lookup});
            }
        }
        if (is_any_down)
            ask_routers(net::BgpLeniencyQuery(), questions);
        return questions;
    }

    Task<> look(bool with_tables) {
        auto& reading = rest_.last_look = {};
        const auto& state = reading.state;
        net::Questions questions;
        // Tables come first: they can take long, and must not have changed meanwhile.
        if (with_tables) {
            ask_routers(net::TablesQuery(), questions);
            co_await lab_.read(questions, reading);
            questions.clear();
        }
        ask_routers(net::ActivityQuery(), questions);
        co_await lab_.read(questions, reading);

        // Loose ends cost more to look into. That is of use only once all else is still, and then once.
        const auto moved = history_.note_movement(state);
        const bool is_decisive = moved.empty() && !history_.still_since();
        const bool sorts_out =
            is_decisive && terms_.awaits_loose_ends && has_loose_ends(state, terms_.meant_down);
        if (!moved.empty())
            wiring_read_at_.reset();
        if (with_tables)
            co_await read_wiring(lab_, reading);
        else if (sorts_out)
            co_await recall_wiring(reading.state);
        LooseEnds ends;
        if (sorts_out) {
            questions = about_down_sessions(state);
            co_await lab_.read(questions, reading);
            ends = loose_ends_in(state, lab_.topology(), terms_.meant_down);
        }
        if (is_decisive)
            history_.hopeless = std::move(ends.hopeless);

        auto awaited = underway_in(state);
        std::ranges::move(ends.awaited, std::back_inserter(awaited));
        awaits_only_the_lab_ = moved.empty() && state.unreadable.empty() &&
                               std::ranges::none_of(awaited, &net::Underway::may_never_happen);
        if (terms_.on_look) {
            // No router tells of a change on a host.
            const auto version = lab_.clock().kernel_version();
            const bool has_kernel_moved =
                std::exchange(kernel_version_, version) != version && terms_.is_soak;
            const auto more = co_await terms_.on_look(state, !moved.empty() || has_kernel_moved);
            for (const auto& what : more)
                awaited.push_back({what});
            awaits_only_the_lab_ &= more.empty();
        }
        note_advertisement_timers(state);
        note_awaited(history_.note_unrest(lab_.now(), std::move(awaited), !moved.empty(), is_decisive),
                     moved);
    }

    // Reading it starts several processes on every node, and a lab can sit out a timer for many looks.
    Task<> recall_wiring(net::LabState& state) {
        constexpr Seconds longest_kept{10};
        if (!wiring_read_at_ || lab_.now() - *wiring_read_at_ >= longest_kept ||
            !wiring_.state.unreadable.empty()) {
            wiring_ = {};
            co_await read_wiring(lab_, wiring_);
            wiring_read_at_ = lab_.now();
        }
        for (const auto& [node, own] : wiring_.state.nodes) {
            state.nodes[node].interfaces = own.interfaces;
            state.nodes[node].ports = own.ports;
        }
        state.unreadable.insert(wiring_.state.unreadable.begin(), wiring_.state.unreadable.end());
    }

    void note_awaited(const std::vector<net::Underway>& awaited, const Strings& moved) {
        rest_.restless.clear();
        for (const auto& item : awaited) {
            rest_.restless.push_back(item.what);
            longest_timer_seen_ = std::max(longest_timer_seen_, item.timer);
        }
        if (!moved.empty())
            rest_.restless.push_back("routes are still changing on " + join_some(moved));
        progress_.unrest = rest_.restless;
    }

    void add_warnings() {
        rest_.warnings = history_.hopeless;
        if (soak_left_out_)
            rest_.warnings.push_back(
                {"soak_cut_short", "",
                 fmt::format(
                     "the lab had no idle time to skip, so the last {:.0f} s of its soak were left out; "
                     "--soak {:g} waits them out",
                     soak_left_out_->count(), lab_.timers().soak.count())});
        if (!rest_.restless.empty())
            rest_.warnings.push_back(
                {"not_quiet", "",
                 fmt::format("the lab was not at rest after {:.0f} s, and the checks were judged anyway: {}",
                             (lab_.now() - lab_.began()).count(), join_some(rest_.restless, 6))});
        if (longest_delay_ > terms_.settle)
            rest_.warnings.push_back(
                {"wait_stretched", "",
                 fmt::format("an advertisement timer of {:g} s could delay a leak past the hold window, so "
                             "the wait was stretched until nothing had moved for {:g} s",
                             longest_delay_.count(), stillness_needed().count())});
    }

    LiveLab& lab_;
    RestTerms terms_;
    Progress& progress_;
    RestHistory& history_;
    Seconds interval_;
    Seconds look_took_{0}, longest_delay_{0}, longest_timer_seen_{0};
    std::size_t unreadable_ = 0;
    std::uint32_t kernel_version_ = lab_.clock().kernel_version();
    bool awaits_only_the_lab_ = false; // Then a look can show nothing new until something there has run.
    std::optional<Seconds> soak_left_out_, wiring_read_at_;
    Reading wiring_;
    Rest rest_;
};

} // namespace

Task<Rest> await_rest(LiveLab& lab, const RestTerms& terms, Progress& progress, Stop stop) {
    RestWait wait(lab, terms, progress);
    co_return co_await wait.run(stop);
}

Task<> read_wiring(LiveLab& lab, Reading& reading) {
    net::Questions questions;
    for (const auto& node : lab.topology().nodes) {
        questions.push_back({node.name, net::InterfacesQuery()});
        questions.push_back({node.name, net::PortsQuery()});
    }
    Reading wiring;
    co_await lab.read(questions, wiring);
    for (auto& [node, own] : wiring.state.nodes) {
        reading.state.nodes[node].interfaces = std::move(own.interfaces);
        reading.state.nodes[node].ports = std::move(own.ports);
    }
    // Only a router must answer: another node need not have the tools.
    for (auto& [node, reason] : wiring.state.unreadable)
        if (const auto* own = or_empty(lab.platforms(), node); own && own->routes())
            reading.state.unreadable.emplace(node, std::move(reason));
}

} // namespace netdryrun::engine

#include "netdryrun/runtime/netns/clock/lab_clock.hpp"

#include "netdryrun/base/files.hpp"
#include "netdryrun/process/idle_counter.hpp"
#include "netdryrun/process/stream.hpp"
#include "netdryrun/runtime/netns/checked.hpp"

#include <cmath>
#include <set>

#include <fcntl.h>
#include <sys/mman.h>

namespace netdryrun::runtime::netns::clock {
namespace {

Seconds in_seconds(Nanoseconds time) {
    return std::chrono::nanoseconds(time);
}

// The lab's time moves in whole milliseconds. This is the first that does not read as earlier than `time`.
Nanoseconds first_tick_from(Seconds time) {
    if (time >= in_seconds(end_of_time))
        return end_of_time;
    const auto tick = std::llround(time.count() * 1000) * millisecond;
    return in_seconds(tick) < time ? tick + millisecond : tick;
}

} // namespace

struct LabClock::State : std::enable_shared_from_this<State> {
    void publish() {
        control->alarm = alarms.empty() ? end_of_time : alarms.begin()->first.first;
        control->awaits_stir = !known_stirs.empty();
        control->known_stirs = known_stirs.empty() ? 0 : *known_stirs.begin();
        control->has_queued_work = queued > 0;
        control->publish();
    }

    // Publishes what the caller has changed, and again when the handle has undone that.
    Handle until_dropped(std::function<void(State&)> undo) {
        publish();
        return {this, [self = shared_from_this(), undo = std::move(undo)](void*) {
                    undo(*self);
                    self->publish();
                }};
    }

    void ring_due_alarms() {
        const auto now = control->time.now(real_now);
        while (!alarms.empty() && alarms.begin()->first.first <= now)
            alarms.extract(alarms.begin()).mapped()();
        if (!known_stirs.empty() && *known_stirs.begin() != control->stirs)
            std::exchange(stirred, {}).request_stop();
        publish();
    }

    std::shared_ptr<Control> control;
    std::map<std::pair<Nanoseconds, std::uint64_t>, std::function<void()>> alarms; // By time, then age.
    std::uint64_t alarms_set = 0;
    std::multiset<std::uint32_t> known_stirs; // One for each task that waits for the next.
    std::stop_source stirred, released;
    std::size_t queued = 0;
    bool is_booting = true;
};

LabClock::LabClock()
    : state_(std::make_shared<State>()),
      memory_(checked(memfd_create("lab clock", MFD_CLOEXEC), "make the lab clock's memory")) {
    state_->control = map_as<Control>(memory_.get());
    auto& time = state_->control->time;
    time.standing_at = real_now() / millisecond * millisecond;
    const std::chrono::nanoseconds time_of_day = std::chrono::system_clock::now().time_since_epoch();
    time.epoch = time_of_day.count() / millisecond * millisecond - time.standing_at;
    state_->publish();
}

ControlPaths LabClock::paths() const {
    const auto id = fs::read_symlink("/proc/self").string();
    return {fmt::format("/proc/{}/fd/{}", id, memory_.get()),
            fmt::format("/proc/{}/fd/{}", id, bell_.writer.get()),
            fmt::format("/proc/{0}/task/{0}/stat", id)};
}

Task<> LabClock::connect() {
    memory_.close();
    bell_.writer.close();
    return process::detach(answer_calls(state_, std::move(bell_.reader)));
}

Task<> LabClock::answer_calls(std::shared_ptr<State> state, process::Descriptor bell) {
    const auto executor = co_await boost::asio::this_coro::executor;
    const process::IdleCounter idle(state->control->idle_count);
    process::LineReader calls(executor, std::move(bell), 0);
    for (;;) {
        const auto call = co_await calls.next(Stop());
        if (!call)
            break;
        state->ring_due_alarms();
    }
    if (auto& time = state->control->time; !time.is_released()) // The lab is gone.
        clock::release(time, real_now());
    state->released.request_stop();
}

// Routers whose timers ran in step would open every BGP session from both ends at once, and drop some over
// that. So each one's clock stops for a little longer than the one before, as if it had booted that much
// later.
void LabClock::stagger(int node) {
    const auto path = fmt::format("/proc/{}/root{}", node, memory_path);
    if (const process::Descriptor file(open(path.c_str(), O_RDWR | O_CLOEXEC));
        file) // The node may have ended.
        map_as<NodeMemory>(file.get())->pause = 3 * millisecond * (routers_started_++ % 128);
}

void LabClock::finish_boot() {
    state_->is_booting = false;
}

Task<> LabClock::release() {
    state_->control->asks_release = true;
    state_->publish();
    process::Signal nobody;
    co_await nobody.wait(state_->released.get_token());
}

Seconds LabClock::now() const {
    return in_seconds(state_->control->time.now(real_now));
}

Task<> LabClock::sleep_until(Seconds time, Stop stop) {
    process::ChildStop woken(stop);
    const std::stop_callback on_release(state_->released.get_token(), [&] { woken.request(); });
    if (time > now()) {
        const auto pending = alarm(time, [&] { woken.request(); });
        process::Signal nobody;
        co_await nobody.wait(woken.token());
    } else {
        co_await process::yield();
    }
    if (time > now()) // The time has been released.
        co_await process::RealClock().sleep_until(time - in_seconds(state_->control->time.lead), stop);
}

Task<> LabClock::sleep_while_idle(Seconds earliest, Seconds latest, Stop stop) {
    const std::uint32_t known = state_->control->stirs;
    co_await sleep_until(earliest, stop);
    if (state_->control->stirs != known || now() >= latest)
        co_return;
    process::ChildStop woken(stop);
    const std::stop_callback on_stir(state_->stirred.get_token(), [&] { woken.request(); });
    const std::stop_callback on_release(state_->released.get_token(), [&] { woken.request(); });
    const auto entry = state_->known_stirs.insert(known);
    const auto watch = state_->until_dropped([entry](State& state) { state.known_stirs.erase(entry); });
    co_await sleep_until(latest, woken.token());
}

bool LabClock::skips_idle_time() const {
    constexpr Nanoseconds passing_overload = 10 * second;
    const auto& control = *state_->control;
    const Nanoseconds since = control.overloaded_since;
    return !control.time.is_released() && (since == 0 || control.time.standing_at - since < passing_overload);
}

std::uint32_t LabClock::kernel_version() const {
    return state_->control->kernel_changes;
}

std::string LabClock::obstacle() const {
    const char* text = state_->control->obstacle.text();
    return text ? text : "";
}

process::Clock::Handle LabClock::alarm(Seconds time, std::function<void()> ring) {
    const std::pair key{first_tick_from(time), ++state_->alarms_set};
    state_->alarms.emplace(key, std::move(ring));
    return state_->until_dropped([key](State& state) { state.alarms.erase(key); });
}

process::Clock::Handle LabClock::note_queued() {
    ++state_->queued;
    return state_->until_dropped([](State& state) { --state.queued; });
}

void LabClock::note_boot_progress() {
    state_->control->boot_steps += state_->is_booting ? 1 : 0;
}

process::Clock::Handle LabClock::note_running(int process) {
    auto& control = *state_->control;
    control.visitors.at(control.visitor_count) = process;
    ++control.visitor_count;
    ++control.visits;
    note_boot_progress();
    return state_->until_dropped([process](State& state) {
        auto& visitors = state.control->visitors;
        *std::ranges::find(visitors, process, [](const auto& id) { return id.load(); }) =
            visitors.at(state.control->visitor_count - 1).load();
        --state.control->visitor_count;
    });
}

} // namespace netdryrun::runtime::netns::clock

#include "netdryrun/runtime/netns/clock/timekeeper.hpp"

#include "netdryrun/base/files.hpp"
#include "netdryrun/process/idle_counter.hpp"
#include "netdryrun/runtime/netns/checked.hpp"
#include "netdryrun/runtime/netns/clock/kernel_watch.hpp"
#include "netdryrun/runtime/netns/clock/threads.hpp"

#include <fstream>
#include <optional>
#include <thread>

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>

namespace netdryrun::runtime::netns::clock {
namespace {

using process::Descriptor;

// While only fast hellos go to and fro, a glance at the active threads will do for this much lab time between
// surveys of the whole lab. It is the most by which a busy machine can hold back another thread that they
// wake.
constexpr Nanoseconds longest_unsurveyed = 500 * millisecond;

constexpr Nanoseconds shortest_nap = millisecond / 20, longest_nap = 8 * millisecond;

Nanoseconds longer(Nanoseconds nap) {
    return std::min(nap + nap / 3, longest_nap);
}

Descriptor must_open(const std::string& path, int mode) {
    return Descriptor(checked(open(path.c_str(), mode | O_CLOEXEC), "reach the run from the lab's clock"));
}

Nanoseconds whole_milliseconds(Nanoseconds time) {
    return (time + millisecond - 1) / millisecond * millisecond;
}

} // namespace

class Timekeeper::Work {
public:
    Work(RunLink run, const std::map<std::string, int>& nodes)
        : run_(std::move(run)), control_(map_as<Control>(run_.memory.get())),
          now_(control_->time.standing_at), threads_(nodes, control_->time) {
        try {
            kernel_.emplace(nodes);
        } catch (const Error& error) {
            control_->obstacle.post(error.what(), "");
        }
    }

    [[noreturn]] void run() {
        try {
            while (kernel_ && !control_->asks_release)
                take_turn();
        } catch (const std::exception& error) {
            control_->obstacle.post(error.what(), "");
        }
        release_time();
        serve_last_timers();
    }

private:
    void take_turn() {
        const std::uint32_t version = control_->version;
        threads_.heed_obstacles();
        if (const std::uint32_t steps = control_->boot_steps; std::exchange(boot_steps_, steps) != steps)
            pace_.excuse_lag();
        const bool is_awaited = control_->alarm < end_of_time || control_->awaits_stir;
        if (!is_awaited || (control_->has_queued_work && control_->visitor_count == 0))
            return await_run(version);

        const bool is_glance = version == surveyed_version_ && is_glance_enough();
        is_run_busy_ = false;
        auto activity = is_glance ? glance() : survey();
        if (is_run_busy_ || control_->version != version) {
            last_turn_ = real_now(); // The run's own work is no fault of the lab's.
            return nap();
        }
        if (activity == Activity::idle && !is_glance) {
            surveyed_at_ = now_;
            surveyed_version_ = version;
        }
        // The commands that sleep in the lab may hold the room that its other commands wait for.
        if (activity == Activity::idle && control_->has_queued_work)
            activity = Activity::on_real_time;

        if (activity == Activity::working && pace_.is_overloaded())
            threads_.discover();
        threads_.take_pauses();
        const auto stop = next_timer();
        if (is_glance && activity == Activity::idle &&
            (stop > surveyed_at_ + longest_unsurveyed || !threads_.have_only_ticked())) {
            surveyed_version_.reset();
            return;
        }
        if (stop >= end_of_time && activity == Activity::idle && !is_run_due())
            return await_run(version);
        move(activity, stop, version);
    }

    // The run is called once the lab has done all that was due at the same moment.
    void move(Activity activity, Nanoseconds stop, std::uint32_t version) {
        const bool is_asleep = activity != Activity::working;
        const bool is_due = is_run_due();
        const auto elapsed = real_now() - std::exchange(last_turn_, real_now());
        const auto step = pace_.step(activity, elapsed, is_due ? 0 : stop - now_);
        if (pace_.is_overloaded() != (control_->overloaded_since != 0))
            control_->overloaded_since = pace_.is_overloaded() ? now_ : 0;
        if (is_due && (is_asleep || pace_.is_overloaded()))
            return call_run(version);
        if (step > 0) {
            now_ += step;
            control_->time.standing_at = now_;
            threads_.set_clocks(now_);
            if (threads_.wake_due(now_, is_asleep) || activity != Activity::idle)
                ++control_->stirs;
        }
        if (activity == Activity::idle) {
            // The first nap after a jump settles at the length that is enough three times out of four.
            usual_nap_ += nap_ == longer(usual_nap_) ? -usual_nap_ / 32 : usual_nap_ * 3 / 32;
            nap_ = usual_nap_ = std::clamp(usual_nap_, shortest_nap, millisecond / 2);
        }
        nap();
    }

    bool is_run_due() const {
        return control_->alarm <= now_ || (control_->awaits_stir && control_->stirs != control_->known_stirs);
    }

    Nanoseconds next_timer() {
        timers_.assign({{control_->alarm}});
        threads_.list_timers(now_, timers_);
        return whole_milliseconds(next_stop(timers_));
    }

    bool is_glance_enough() {
        return control_->visitor_count == 0 && !is_run_due() && !kernel_->has_shapers() &&
               next_timer() <= surveyed_at_ + longest_unsurveyed && threads_.have_only_ticked() &&
               threads_.newest() == surveyed_newest_;
    }

    Activity glance() {
        return threads_.active_ones_sleep(surveyed_at_ + longest_unsurveyed + millisecond)
                   ? Activity::idle
                   : Activity::working;
    }

    Activity survey() {
        surveyed_version_.reset();
        if (!threads_.active_ones_sleep(now_))
            return Activity::working;
        auto activity = Activity::working;
        const bool do_all_sleep = threads_.sleep_through([&] {
            // In the order of a reply's way out of the lab, and of a command's way in.
            const bool were_visitors_asleep = do_visitors_sleep();
            is_run_busy_ = !is_run_idle();
            if (were_visitors_asleep && !is_run_busy_)
                activity = kernel_->activity();
            return activity != Activity::working;
        });
        if (kernel_->take_change()) {
            ++control_->kernel_changes;
            ++control_->stirs;
        }
        if (!do_all_sleep)
            return Activity::working;

        // A program that the lab started by itself may have changed anything.
        const bool has_started = std::exchange(surveyed_newest_, threads_.newest()) != threads_.newest();
        const bool was_visited =
            std::exchange(visits_, control_->visits) != control_->visits || was_visitor_in_;
        was_visitor_in_ = control_->visitor_count > 0;
        if (has_started && !was_visited) {
            kernel_->suspect_change();
            return Activity::working;
        }
        return activity;
    }

    // It must sleep where a reply would wake it.
    bool is_run_idle() const {
        const std::uint32_t count = control_->idle_count;
        return process::IdleCounter::means_idle(count) && is_sleeping(run_.stat) &&
               control_->idle_count == count;
    }

    bool do_visitors_sleep() const {
        for (std::size_t i = 0; i < control_->visitor_count; ++i) {
            const auto path = fmt::format("{}/stat", control_->visitors.at(i).load());
            const Descriptor stat(openat(run_.host_proc.get(), path.c_str(), O_RDONLY | O_CLOEXEC));
            if (is_running(stat) || has_ended(stat))
                return false;
        }
        return true;
    }

    void call_run(std::uint32_t version) {
        checked(write(run_.bell.get(), "\n", 1), "call the run");
        await_run(version);
    }

    void await_run(std::uint32_t version) {
        control_->await_change(version, 100 * millisecond);
        last_turn_ = real_now();
        nap_ = shortest_nap;
    }

    // Looking takes the processor from the lab, so the longer it works, the less often.
    void nap() {
        std::this_thread::sleep_for(std::chrono::nanoseconds(nap_));
        nap_ = longer(nap_);
    }

    void release_time() {
        const auto real_time = real_now();
        threads_.release_clocks(now_, real_time);
        release(control_->time, real_time);
        kernel_.reset();
        run_.bell.close();
    }

    // From now on the kernel ends new waits. Those that began before are still ours.
    [[noreturn]] void serve_last_timers() {
        for (Nanoseconds patience = millisecond;; patience = std::min(2 * patience, 60 * second)) {
            try {
                if (patience < 2 * second)
                    threads_.discover();
            } catch (const Error&) { // NOLINT(bugprone-empty-catch): the time is already released.
            }
            const auto now = control_->time.now(real_now);
            if (threads_.wake_due(now, false))
                patience = std::min(patience, 2 * second);
            timers_.assign({{now + patience}});
            threads_.list_timers(now, timers_);
            std::this_thread::sleep_for(
                std::chrono::nanoseconds(std::ranges::min(timers_, {}, &Timer::due).due - now));
        }
    }

    RunLink run_;
    std::shared_ptr<Control> control_;
    Nanoseconds now_;
    Threads threads_;
    std::optional<KernelWatch> kernel_;
    Pace pace_;
    std::vector<Timer> timers_;
    Nanoseconds last_turn_ = real_now(), nap_ = shortest_nap, usual_nap_ = shortest_nap;
    bool is_run_busy_ = false, was_visitor_in_ = false;
    std::uint32_t boot_steps_ = 0, visits_ = 0;

    // The last survey that found all idle.
    std::optional<std::uint32_t> surveyed_version_;
    Nanoseconds surveyed_at_ = 0;
    int surveyed_newest_ = 0;
};

RunLink::RunLink(const ControlPaths& paths)
    : memory(must_open(paths.memory, O_RDWR)), bell(must_open(paths.bell, O_WRONLY)),
      stat(must_open(paths.process, O_RDONLY)), host_proc(must_open("/proc", O_PATH)) {}

void prepare_lab() {
    // Listing a node's connections walks a whole table, which is the host's huge one unless it has its own.
    std::ofstream("/proc/sys/net/ipv4/tcp_child_ehash_entries") << 128;
}

void equip_node() {
    fs::create_directories(fs::path(library_path).parent_path());
    std::ofstream(library_path) << library_image();
    std::ofstream(memory_path).close();
    fs::permissions(memory_path, fs::perms::all);
    std::ofstream("/etc/ld.so.preload", std::ios::app) << '\n' << library_path << '\n';
    // What the lab would wait for in real time, or what would bite harder as its time goes faster. An older
    // kernel lacks some, and is only slower.
    for (const auto& [name, value] : {std::pair{"ipv6/conf/default/router_solicitation_delay", "0"},
                                      {"ipv4/tcp_rto_min_us", "20000"},
                                      {"ipv4/icmp_ratelimit", "0"},
                                      {"ipv6/icmp/ratelimit", "0"}})
        std::ofstream(fs::path("/proc/sys/net") / name) << value;
}

Timekeeper::Timekeeper(RunLink run, const std::map<std::string, int>& nodes) {
    rlimit files{};
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = files.rlim_max; // It has two for each thread.
    setrlimit(RLIMIT_NOFILE, &files);
    prctl(PR_SET_TIMERSLACK, 1000);
    work_ = std::make_unique<Work>(std::move(run), nodes);
}

Timekeeper::~Timekeeper() = default;

void Timekeeper::run() {
    work_->run();
}

} // namespace netdryrun::runtime::netns::clock

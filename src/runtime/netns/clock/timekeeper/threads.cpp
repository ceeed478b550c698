#include "netdryrun/runtime/netns/clock/threads.hpp"

#include "netdryrun/base/files.hpp"
#include "netdryrun/base/text.hpp"
#include "netdryrun/runtime/netns/checked.hpp"
#include "netdryrun/runtime/netns/clock/control.hpp"

#include <csignal>

#include <fcntl.h>
#include <linux/futex.h>
#include <linux/nsfs.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>

namespace netdryrun::runtime::netns::clock {
namespace {

using process::Descriptor;

constexpr char gone = 0;

// The start of a file in /proc, until the next call. Empty once its thread is gone.
std::string_view peek(const Descriptor& file) {
    static std::array<char, 4096> block;
    const auto size = pread(file.get(), block.data(), block.size(), 0);
    return {block.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0))};
}

Descriptor open_about(int thread, std::string_view name) {
    Descriptor file(open(fmt::format("/proc/{0}/task/{0}/{1}", thread, name).c_str(), O_RDONLY | O_CLOEXEC));
    constexpr int needed_to_give_up = 8;
    if (file ? file.get() + needed_to_give_up > getdtablesize() : errno == EMFILE)
        throw Error("the lab has more threads than the limit on open files lets its clock watch");
    return file;
}

char state_in(const Descriptor& stat) {
    const auto line = peek(stat);
    constexpr std::size_t longest_id_and_name = 32;
    const auto name_end = line.rfind(')', longest_id_and_name);
    return name_end != std::string_view::npos && name_end + 2 < line.size() ? line[name_end + 2] : gone;
}

bool is_at_work(char state) {
    return state == 'R' || state == 'D' || state == 'X';
}

std::string pid_namespace_of(int thread) {
    std::error_code ignored;
    return fs::read_symlink(fmt::format("/proc/{}/ns/pid", thread), ignored);
}

std::string pid_namespace_above(int thread) {
    const Descriptor parent(ioctl(open_about(thread, "ns/pid").get(), NS_GET_PARENT));
    std::error_code ignored;
    return fs::read_symlink(fmt::format("/proc/self/fd/{}", parent.get()), ignored);
}

std::vector<std::string_view> status_field(std::string_view status, std::string_view name) {
    for (const auto line : lines(status))
        if (line.starts_with(name))
            return words(line.substr(name.size()));
    return {};
}

std::string name_of(int thread) {
    return std::string(trim(peek(open_about(thread, "comm"))));
}

void send(SignalTimer& timer, int process, Nanoseconds now) {
    auto due = timer.due.load();
    const auto missed = timer.interval > 0 ? (now - due) / timer.interval : 0;
    if (!timer.due.compare_exchange_strong(due, timer.interval > 0 ? due + (missed + 1) * timer.interval : 0))
        return;
    siginfo_t info{};
    info.si_signo = timer.signal;
    info.si_code = SI_TIMER;
    info.si_value.sival_ptr = timer.value;
    syscall(SYS_rt_sigqueueinfo, process, timer.signal, &info);
}

} // namespace

bool is_running(const Descriptor& stat) {
    return is_at_work(state_in(stat));
}

bool is_sleeping(const Descriptor& stat) {
    return state_in(stat) == 'S';
}

bool has_ended(const Descriptor& stat) {
    return state_in(stat) == 'Z';
}

bool is_timed_wait(std::string_view system_call) {
    const auto fields = words(system_call);
    const auto argument = [&](std::size_t index) {
        return std::strtoull(std::string(fields.at(index + 1)).c_str(), nullptr, 0);
    };
    switch (fields.size() > 6 ? to_number<int>(fields.front()).value_or(-1) : -1) {
    case SYS_nanosleep:
    case SYS_clock_nanosleep:
        return true;
    case SYS_futex:
        return is_in(argument(1) & FUTEX_CMD_MASK, std::array<unsigned, 2>{FUTEX_WAIT, FUTEX_WAIT_BITSET}) &&
               argument(3) != 0;
    case SYS_ppoll:
    case SYS_rt_sigtimedwait:
        return argument(2) != 0;
#ifdef SYS_poll // Newer architectures have only the forms that take a signal mask.
    case SYS_poll:
        return static_cast<int>(argument(2)) > 0;
    case SYS_select:
#endif
    case SYS_pselect6:
        return argument(4) != 0;
#ifdef SYS_epoll_wait
    case SYS_epoll_wait:
#endif
    case SYS_epoll_pwait:
        return static_cast<int>(argument(3)) > 0;
    case SYS_epoll_pwait2:
        return argument(3) != 0;
    default:
        return false;
    }
}

Threads::Threads(const std::map<std::string, int>& nodes, const LabTime& start)
    : load_(checked(open("/proc/loadavg", O_RDONLY | O_CLOEXEC), "watch the lab's processes")) {
    for (const auto& [name, pid] : nodes) {
        const auto path = fmt::format("/proc/{}/root{}", pid, memory_path);
        const Descriptor file(checked(open(path.c_str(), O_RDWR | O_CLOEXEC), "reach a node's clock"));
        const auto memory = map_as<NodeMemory>(file.get());
        memory->time.epoch = start.epoch;
        memory->time.standing_at = start.standing_at.load();
        nodes_[pid_namespace_of(pid)] = {name, memory};
    }
}

int Threads::newest() const {
    const auto load = trim(peek(load_));
    return to_number<int>(load.substr(load.rfind(' ') + 1)).value();
}

// Ids are given out in order, so /proc need not be listed. One is taken a moment before its thread shows.
bool Threads::discover() {
    const auto latest = newest();
    const auto now = real_now();
    if (latest < newest_) { // They have wrapped around.
        for (const auto& process : fs::directory_iterator("/proc")) {
            std::error_code ended;
            for (fs::directory_iterator task(process.path() / "task", ended), end; task != end;
                 task.increment(ended))
                unborn_[to_number<int>(task->path().filename().string()).value()] = now;
        }
        unborn_.erase(1);
        newest_ = 1;
    }
    while (newest_ < latest)
        unborn_[++newest_] = now;
    const auto known = threads_.size();
    std::erase_if(unborn_,
                  [&](const auto& entry) { return adopt(entry.first) || now - entry.second > second; });
    for (auto& [id, thread] : threads_)
        if (!thread.waiter)
            place(id, thread);
    return threads_.size() != known;
}

bool Threads::adopt(int id) {
    auto stat = open_about(id, "stat");
    if (!stat)
        return false;
    threads_.emplace(id, Thread{std::move(stat), open_about(id, "schedstat")});
    return true;
}

void Threads::place(int id, Thread& thread) {
    const auto space = pid_namespace_of(id);
    const auto status = peek(open_about(id, "status"));
    const auto ids = status_field(status, "NSpid:"), process = status_field(status, "Tgid:");
    if (space.empty() || ids.size() < 2 || process.empty())
        return;
    // One in a namespace of its own is placed too, as it may already wait to be woken.
    const bool is_nested = !nodes_.contains(space);
    const auto node = nodes_.find(is_nested ? pid_namespace_above(id) : space);
    if (node == nodes_.end())
        throw Error("{} is in a PID namespace of its own", name_of(id));
    thread.node = &node->second;
    if (is_nested)
        thread.node->memory->obstacle.post(name_of(id).c_str(), " is in a PID namespace of its own");
    thread.process = to_number<int>(process.front()).value();
    thread.id_in_node = to_number<int>(ids.back()).value();
    // The node's first process is ours and never waits, so it leaves its place to a namespace's first.
    const bool is_ours = thread.id_in_node == 1 && !is_nested;
    auto* const waiter = &thread.node->memory->waiter_of(is_ours ? 0 : thread.id_in_node);
    if (static_cast<std::size_t>(thread.id_in_node) >= thread.node->memory->waiters.size())
        for (const auto& [other_id, other] : threads_)
            if (other.waiter == waiter && state_in(other.stat) != gone)
                throw Error("{}: it has started more processes than its clock can tell apart",
                            thread.node->name);
    thread.waiter = waiter;
}

// A number that changes whenever the thread runs.
std::uint64_t Threads::progress_of(const Thread& thread) {
    if (thread.waiter) {
        const std::uint32_t moves = thread.waiter->moves;
        if (thread.waiter->deadline > 0)
            return ~std::uint64_t{moves};
    }
    const auto times = peek(thread.schedule);
    return to_number<std::uint64_t>(times.substr(0, times.find(' '))).value_or(0);
}

// One that has ended has run, too.
bool Threads::is_asleep(int id, const Thread& thread) {
    const auto state = state_in(thread.stat);
    if (state == gone)
        threads_.erase(id);
    else if (is_at_work(state))
        last_awake_ = id;
    return state != gone && !is_at_work(state);
}

// Threads are looked at one by one, and one that is looked at late may first wake one that was looked at
// early. So all must sleep, and none may have run since before the first look.
bool Threads::sleep_through(const std::function<bool()>& meanwhile) {
    if (const auto suspect = threads_.find(last_awake_);
        suspect != threads_.end() && is_running(suspect->second.stat))
        return false;
    discover();
    for (auto& [id, thread] : threads_)
        thread.progress = progress_of(thread);
    std::erase_if(threads_, [](const auto& entry) {
        return entry.second.progress == 0 && state_in(entry.second.stat) == gone;
    });
    if (discover() || !meanwhile())
        return false;

    int on_real_time = 0;
    for (auto& [id, thread] : threads_) {
        if (!is_asleep(id, thread))
            return false;
        if (thread.waiter && thread.waiter->deadline == 0 && thread.progress != thread.vetted_progress) {
            const auto system_call = peek(open_about(id, "syscall"));
            if (system_call.starts_with("running"))
                return false;
            if (is_timed_wait(system_call))
                on_real_time = id;
            else
                thread.vetted_progress = thread.progress;
        }
    }
    for (auto& [id, thread] : threads_) {
        thread.settled_moves = thread.waiter ? thread.waiter->moves.load() : 0;
        if (progress_of(thread) != thread.progress)
            return false;
    }
    if (const int known = newest_; discover() || newest_ != known)
        return false;
    // Nothing is starting a thread now, so these have ended. But they may have run since the first look.
    if (!std::exchange(unborn_, {}).empty())
        return false;
    heed_obstacles();
    if (on_real_time != 0)
        throw Error("{}: {} waits for time without the C library, as programs in Go do",
                    threads_.at(on_real_time).node->name, name_of(on_real_time));
    return true;
}

bool Threads::active_ones_sleep(Nanoseconds horizon) {
    const auto all_moves = [&] {
        std::uint64_t sum = 0;
        for (const auto& [id, thread] : threads_)
            sum += thread.waiter ? thread.waiter->moves.load() : 0;
        return sum;
    };
    if (const auto suspect = threads_.find(last_awake_);
        suspect != threads_.end() && is_running(suspect->second.stat))
        return false;
    const auto before = all_moves();
    for (const auto& [id, thread] : threads_) {
        if (!thread.waiter)
            continue;
        const Nanoseconds deadline = thread.waiter->deadline;
        const bool is_active = (deadline != 0 && deadline + thread.node->delay < horizon) ||
                               thread.waiter->moves != thread.settled_moves;
        if (is_active && !is_asleep(id, thread))
            return false;
    }
    return all_moves() == before;
}

void Threads::Thread::note_wake(Nanoseconds now) {
    constexpr Nanoseconds end_of_a_spin = 2 * millisecond, longest_tick = second / 2;
    const auto gap = now - std::exchange(last_woken, now);
    ticks = gap > longest_tick ? 0 : ticks + (gap > end_of_a_spin ? 1 : 0);
}

bool Threads::have_only_ticked() const {
    return std::ranges::all_of(threads_, [](const auto& entry) {
        const Thread& thread = entry.second;
        return !thread.waiter || thread.is_ticking() || thread.waiter->moves == thread.settled_moves;
    });
}

void Threads::list_timers(Nanoseconds now, std::vector<Timer>& timers) const {
    for (const auto& [id, thread] : threads_) {
        if (!thread.waiter)
            continue;
        const auto add = [&, delay = thread.node->delay](Nanoseconds due, Nanoseconds length) {
            if (due > 0 && due < end_of_time && due + delay > now)
                timers.push_back({due + delay, std::max<Nanoseconds>(length, 0)});
        };
        const Nanoseconds deadline = thread.waiter->deadline;
        add(deadline, thread.is_ticking() ? deadline - thread.waiter->since : 0);
        for (const auto* timer : {&thread.waiter->alarm, &thread.waiter->posix_timer})
            add(timer->owner == thread.id_in_node ? timer->due.load() : 0, 0);
    }
}

bool Threads::wake_due(Nanoseconds now, bool are_asleep) {
    bool is_any_due = false;
    for (auto& [id, thread] : threads_) {
        if (!thread.waiter)
            continue;
        const auto node_time = now - thread.node->delay;
        const auto is_due = [&](Nanoseconds time) { return time > 0 && time <= node_time; };
        auto deadline = thread.waiter->deadline.load();
        if (is_due(deadline) && (are_asleep || !is_running(thread.stat)) &&
            thread.waiter->deadline.compare_exchange_strong(deadline, Waiter::being_woken)) {
            thread.waiter->limit = {};
            tgkill(thread.process, id, wake_signal);
            thread.note_wake(now);
            last_awake_ = id;
            is_any_due = true;
        }
        for (auto* timer : {&thread.waiter->alarm, &thread.waiter->posix_timer}) {
            if (is_due(timer->due) && timer->owner == thread.id_in_node) {
                send(*timer, thread.process, node_time);
                ++thread.waiter->moves;
                is_any_due = true;
            }
        }
    }
    return is_any_due;
}

void Threads::set_clocks(Nanoseconds now) {
    for (auto& [space, node] : nodes_) {
        auto& time = node.memory->time.standing_at; // A program that spins may be moving it too.
        for (auto before = time.load(); before < now - node.delay;)
            time.compare_exchange_strong(before, now - node.delay);
    }
}

void Threads::release_clocks(Nanoseconds now, Nanoseconds real_time) {
    for (auto& [space, node] : nodes_) {
        node.delay = now - node.memory->time.standing_at;
        release(node.memory->time, real_time);
    }
}

void Threads::take_pauses() {
    for (auto& [space, node] : nodes_)
        node.delay += node.memory->pause.exchange(0);
}

void Threads::heed_obstacles() const {
    for (const auto& [space, node] : nodes_)
        if (const char* text = node.memory->obstacle.text())
            throw Error("{}: {}", node.name, one_line(text));
}

} // namespace netdryrun::runtime::netns::clock

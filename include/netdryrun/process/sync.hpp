#pragma once

#include "netdryrun/base/seconds.hpp"
#include "netdryrun/process/task.hpp"

#include <deque>
#include <functional>
#include <memory>
#include <vector>

/// How tasks on the one thread wait for each other.
namespace netdryrun::process {

/// The time on the system's steady clock.
Seconds steady_now();

inline constexpr Seconds never = Seconds::max();

/// Wakes the tasks that wait for it. It keeps no state: check the condition, then wait, in a loop.
class Signal {
public:
    /// Returns when notified, when stopped, or at `deadline` on the steady clock.
    Task<> wait(Stop stop = {}, Seconds deadline = never);
    void notify_all();

private:
    struct Waiter;
    std::vector<std::weak_ptr<Waiter>> waiters_;
};

/// Bounds how many tasks do something at once. They are let in in the order they came.
class Limit {
public:
    /// Holds a place until it is destroyed.
    using Place = std::shared_ptr<void>;

    explicit Limit(std::size_t places) : free_(places) {}

    /// Gives no place if stopped first.
    Task<Place> enter(Stop stop = {});

private:
    struct Turn {
        Signal signal;
        bool granted = false;
    };
    void leave();

    std::size_t free_;
    std::deque<std::weak_ptr<Turn>> queue_;
};

/// A stop that can be asked for by itself, and that follows its parent.
class ChildStop {
public:
    explicit ChildStop(const Stop& parent) : link_(parent, [this] { request(); }) {}

    void request() { source_.request_stop(); }
    bool requested() const { return source_.stop_requested(); }
    Stop token() const { return source_.get_token(); }

private:
    std::stop_source source_;
    std::stop_callback<std::function<void()>> link_;
};

/// Runs the tasks side by side until all have ended, then rethrows the first exception.
Task<> all(std::vector<Task<>> tasks);
Task<> both(Task<> first, Task<> second);

/// Runs `make(item)` for every item, side by side.
template <class Items, class Make>
Task<> for_each(Items& items, const Make& make) {
    std::vector<Task<>> tasks;
    for (auto& item : items)
        tasks.push_back(make(item));
    return all(std::move(tasks));
}

/// Keeps the task's result in `result`, so that it can go where a `Task<>` is wanted.
template <class Result>
Task<> into(Result& result, Task<Result> task) {
    result = co_await std::move(task);
}

/// Runs the task and then `at_end`, even if the task throws.
Task<> finally(Task<> task, std::function<void()> at_end);

/// Starts a task that nobody waits for. It must not throw.
Task<> detach(Task<> task);

/// Lets everything else that is ready run first.
Task<> yield();

/// Waits in real time. Rules about time go through a `Clock` instead.
Task<> pause(Seconds length, Stop stop = {});

} // namespace netdryrun::process

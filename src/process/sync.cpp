#include "netdryrun/process/sync.hpp"

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/use_awaitable.hpp>

namespace netdryrun::process {

namespace asio = boost::asio;

Seconds steady_now() {
    return std::chrono::steady_clock::now().time_since_epoch();
}

struct Signal::Waiter : asio::steady_timer {
    using asio::steady_timer::steady_timer;
};

Task<> Signal::wait(Stop stop, Seconds deadline) {
    if (stop.stop_requested())
        co_return;
    using Time = Waiter::time_point;
    const auto executor = co_await asio::this_coro::executor;
    const auto waiter = std::make_shared<Waiter>(
        executor, deadline == never ? Time::max() : Time(std::chrono::ceil<Time::duration>(deadline)));
    waiters_.push_back(waiter);
    const std::stop_callback on_stop(stop, [&] { waiter->cancel(); });
    boost::system::error_code woken;
    co_await waiter->async_wait(asio::redirect_error(asio::use_awaitable, woken));
}

void Signal::notify_all() {
    for (const auto& weak : std::exchange(waiters_, {}))
        if (const auto waiter = weak.lock())
            waiter->cancel();
}

Task<Limit::Place> Limit::enter(Stop stop) {
    if (free_ > 0) {
        --free_;
    } else {
        const auto turn = std::make_shared<Turn>();
        queue_.push_back(turn);
        co_await turn->signal.wait(stop);
        if (!turn->granted)
            co_return nullptr;
    }
    Place place(this, [](Limit* limit) { limit->leave(); });
    co_return stop.stop_requested() ? nullptr : place;
}

void Limit::leave() {
    while (!queue_.empty()) {
        const auto turn = queue_.front().lock();
        queue_.pop_front();
        if (turn) {
            turn->granted = true;
            turn->signal.notify_all();
            return;
        }
    }
    ++free_;
}

Task<> all(std::vector<Task<>> tasks) {
    const auto executor = co_await asio::this_coro::executor;
    auto running = tasks.size();
    std::exception_ptr first_error;
    Signal done;
    for (auto& task : tasks)
        asio::co_spawn(executor, std::move(task), [&](const std::exception_ptr& error) {
            if (!first_error)
                first_error = error;
            if (--running == 0)
                done.notify_all();
        });
    while (running > 0)
        co_await done.wait();
    if (first_error)
        std::rethrow_exception(first_error);
}

Task<> both(Task<> first, Task<> second) {
    std::vector<Task<>> tasks;
    tasks.push_back(std::move(first));
    tasks.push_back(std::move(second));
    return all(std::move(tasks));
}

Task<> finally(Task<> task, std::function<void()> at_end) {
    try {
        co_await std::move(task);
    } catch (...) {
        at_end();
        throw;
    }
    at_end();
}

Task<> detach(Task<> task) {
    const auto executor = co_await asio::this_coro::executor;
    asio::co_spawn(executor, std::move(task), [](const std::exception_ptr& error) {
        if (error)
            std::rethrow_exception(error);
    });
}

Task<> yield() {
    const auto executor = co_await asio::this_coro::executor;
    co_await asio::post(executor, asio::use_awaitable);
}

Task<> pause(Seconds length, Stop stop) {
    Signal nobody;
    co_await nobody.wait(std::move(stop), steady_now() + length);
}

} // namespace netdryrun::process

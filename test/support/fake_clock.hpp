#pragma once

#include "netdryrun/process/clock.hpp"

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/io_context.hpp>

#include <map>

namespace netdryrun::test {

/// Jumps to the next sleeper's time whenever nothing else can run.
class FakeClock final : public process::Clock {
public:
    Seconds now() const override { return now_; }

    Task<> sleep_until(Seconds time, Stop stop) override {
        const auto alarm = std::make_shared<process::Signal>();
        const auto entry = alarms_.emplace(time, alarm);
        co_await alarm->wait(stop);
        if (alarm.use_count() > 1) // It was stopped first.
            alarms_.erase(entry);
    }

    void run(Task<> task) {
        boost::asio::io_context context;
        bool is_done = false;
        boost::asio::co_spawn(context, std::move(task), [&](const std::exception_ptr& error) {
            is_done = true;
            if (error)
                std::rethrow_exception(error);
        });
        for (;;) {
            context.poll();
            if (is_done)
                return;
            if (alarms_.empty()) { // Then a task waits for a thread.
                if (context.run_one_for(std::chrono::seconds(60)) == 0)
                    throw std::logic_error("every task waits, and none for the clock");
                continue;
            }
            now_ = std::max(now_, alarms_.begin()->first);
            while (!alarms_.empty() && alarms_.begin()->first <= now_)
                alarms_.extract(alarms_.begin()).mapped()->notify_all();
        }
    }

private:
    Seconds now_{0};
    std::multimap<Seconds, std::shared_ptr<process::Signal>> alarms_;
};

} // namespace netdryrun::test

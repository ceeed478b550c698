#include "netdryrun/process/loop.hpp"

#include "netdryrun/process/sync.hpp"

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/use_awaitable.hpp>

#include <csignal>

#include <fcntl.h>
#include <poll.h>

namespace netdryrun::process {
namespace {

namespace asio = boost::asio;

constexpr std::array interrupts{SIGINT, SIGTERM, SIGHUP};

void mask_interrupts(int how) {
    sigset_t set;
    sigemptyset(&set);
    for (const int number : interrupts)
        sigaddset(&set, number);
    sigprocmask(how, &set, nullptr);
}

void run_to_end(asio::io_context& context, Task<> task) {
    std::exception_ptr failure;
    asio::co_spawn(context, std::move(task), [&](const std::exception_ptr& error) {
        failure = error;
        context.stop();
    });
    context.run();
    if (failure)
        std::rethrow_exception(failure);
}

} // namespace

void defer_interrupts() {
    mask_interrupts(SIG_BLOCK);
}

int run_main(const std::function<Task<>(Stop)>& main) {
    asio::io_context context(1);
    std::stop_source stop;
    int received = 0;
    asio::signal_set signals(context);
    for (const int number : interrupts)
        signals.add(number);
    signals.async_wait([&](const boost::system::error_code& error, int number) {
        if (error)
            return;
        received = number;
        stop.request_stop();
    });
    // A signal that came early must be seen before `main` starts anything.
    mask_interrupts(SIG_UNBLOCK);
    context.poll();
    context.restart();
    run_to_end(context, main(stop.get_token()));
    defer_interrupts();
    return received;
}

void run_blocking(Task<> task) {
    asio::io_context context(1);
    run_to_end(context, std::move(task));
}

Task<> readable(int descriptor, Stop stop) {
    const auto executor = co_await asio::this_coro::executor;
    co_await yield();
    // A wake-up can be spurious, so the kernel has the last word.
    for (pollfd watched{descriptor, POLLIN, 0}; !stop.stop_requested() && poll(&watched, 1, 0) <= 0;) {
        const int flags = fcntl(descriptor, F_GETFL);
        asio::posix::stream_descriptor stream(executor, descriptor);
        const std::stop_callback on_stop(stop, [&] { stream.cancel(); });
        boost::system::error_code ignored;
        co_await stream.async_wait(asio::posix::stream_descriptor::wait_read,
                                   asio::redirect_error(asio::use_awaitable, ignored));
        stream.release();
        fcntl(descriptor, F_SETFL, flags);
    }
}

} // namespace netdryrun::process

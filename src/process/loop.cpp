#include "netdryrun/process/loop.hpp"

#include "netdryrun/process/sync.hpp"

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/use_awaitable.hpp>

#include <fcntl.h>
#include <poll.h>

namespace netdryrun::process {
namespace {

namespace asio = boost::asio;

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

int run_main(const std::function<Task<>(Stop)>& main) {
    defer_interrupts();
    asio::io_context context(1);
    const std::stop_source stop;
    asio::co_spawn(context, stop_at_interrupt(stop), [](const std::exception_ptr& error) {
        if (error)
            std::rethrow_exception(error);
    });
    // An interrupt that came early must be seen before `main` starts anything.
    context.poll();
    context.restart();
    run_to_end(context, main(stop.get_token()));
    return first_interrupt();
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

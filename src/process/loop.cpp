#include "netdryrun/process/loop.hpp"

#include "netdryrun/process/sync.hpp"

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/io_context.hpp>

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

} // namespace netdryrun::process

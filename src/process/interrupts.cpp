#include "netdryrun/process/interrupts.hpp"

#include "netdryrun/process/stream.hpp"
#include "netdryrun/process/sync.hpp"

#include <boost/asio/this_coro.hpp>

#include <atomic>
#include <csignal>

#include <poll.h>

namespace netdryrun::process {
namespace {

// `timeout` signals both its child and that child's group, so one interrupt can come twice.
constexpr Seconds echo_time{0.1};

constexpr std::string_view farewell =
    "\nnetdryrun: interrupted again, so it ends without cleaning up. Containers, a scenario's fault in a "
    "kept "
    "lab, and netdryrun-* in the temporary folder may be left behind; 'netdryrun destroy' removes a lab.\n";

std::atomic<int> first_signal = 0;
std::atomic<double> first_signal_time = 0;

// The handler writes a line here, to wake the loop.
const Pipe& wake_up() {
    static const Pipe pipe;
    return pipe;
}

void say_if_heard(int descriptor, std::string_view text) {
    if (pollfd target{descriptor, POLLOUT, 0}; poll(&target, 1, 0) > 0 && target.revents == POLLOUT)
        std::ignore = write(descriptor, text.data(), text.size());
}

// Asio's signal_set would not do, as it acts only while the loop runs and is free.
void on_interrupt(int number) {
    const int interrupted_errno = errno;
    if (first_signal == 0) {
        first_signal_time = steady_now().count();
        first_signal = number;
        say_if_heard(wake_up().writer.get(), "\n");
    } else if (number != SIGHUP && steady_now() > Seconds(first_signal_time) + echo_time) {
        // A terminal that closes may hang up more than once, and nobody is there to be impatient.
        say_if_heard(STDERR_FILENO, farewell);
        _exit(exit_status_of_signal_0 + number);
    }
    errno = interrupted_errno;
}

} // namespace

void defer_interrupts() {
    constexpr std::array interrupts{SIGINT, SIGTERM, SIGHUP};
    wake_up();
    struct sigaction action {};
    action.sa_handler = on_interrupt;
    action.sa_flags = SA_RESTART;
    sigemptyset(&action.sa_mask);
    for (const int number : interrupts)
        sigaddset(&action.sa_mask, number);
    for (const int number : interrupts)
        sigaction(number, &action, nullptr);
    pthread_sigmask(SIG_UNBLOCK, &action.sa_mask, nullptr);
}

int first_interrupt() {
    return first_signal;
}

Task<> stop_at_interrupt(std::stop_source source) {
    const auto executor = co_await boost::asio::this_coro::executor;
    LineReader wake_ups(executor, SharedDescriptor(wake_up().reader.get()).copy(), 0);
    if (first_signal == 0)
        co_await wake_ups.next(source.get_token());
    source.request_stop();
}

} // namespace netdryrun::process

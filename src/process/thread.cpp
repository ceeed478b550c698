#include "netdryrun/process/thread.hpp"

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/asio/use_awaitable.hpp>

namespace netdryrun::process {
namespace {

Task<> as_task(std::function<void()> work) {
    work();
    co_return;
}

} // namespace

std::size_t core_count() {
    return std::max(1U, std::thread::hardware_concurrency());
}

Task<> detail::call_on_thread(std::function<void()> work) {
    boost::asio::thread_pool worker(1);
    co_await boost::asio::co_spawn(worker, as_task(std::move(work)), boost::asio::use_awaitable);
}

} // namespace netdryrun::process

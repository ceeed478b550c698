#include "netdryrun/base/error.hpp"
#include "netdryrun/process/loop.hpp"
#include "netdryrun/process/sync.hpp"
#include "netdryrun/process/thread.hpp"
#include "support/expect.hpp"

#include <future>

using namespace netdryrun;

BOOST_AUTO_TEST_SUITE(threads)

namespace {

Task<> keep_later(std::promise<int>& promise) {
    co_await process::yield();
    promise.set_value(7);
}

} // namespace

BOOST_AUTO_TEST_CASE(the_loop_goes_on_while_work_blocks) {
    std::promise<int> from_the_loop;
    const auto wait_for_the_loop = [future = from_the_loop.get_future().share()] {
        return future.wait_for(std::chrono::minutes(1)) == std::future_status::ready ? future.get() : 0;
    };
    int result = 0;
    process::run_blocking(process::both(process::into(result, process::on_thread(wait_for_the_loop)),
                                        keep_later(from_the_loop)));
    BOOST_TEST(result == 7);
}

BOOST_AUTO_TEST_CASE(what_the_work_throws_comes_back) {
    const auto fail = [] { throw Error("no luck"); };
    BOOST_CHECK_THROW(process::run_blocking(process::on_thread(fail)), Error);
}

BOOST_AUTO_TEST_SUITE_END()

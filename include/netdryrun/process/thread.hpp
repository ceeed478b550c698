#pragma once

#include "netdryrun/process/task.hpp"

#include <functional>
#include <optional>

namespace netdryrun::process {
namespace detail {
Task<> call_on_thread(std::function<void()> work);
}

std::size_t core_count();

/// Calls a function that blocks or computes for long on a thread of its own, while the loop goes on. Gives
/// what it returns, or throws what it throws. It must touch nothing that another task may use meanwhile.
///
/// `work` must have a name, which keeps a capturing lambda out of the operand of `co_await`.
template <class Work, class Result = std::invoke_result_t<Work&>>
Task<Result> on_thread(Work& work) {
    if constexpr (std::is_void_v<Result>) {
        co_await detail::call_on_thread(std::ref(work));
    } else {
        std::optional<Result> result;
        const auto keep_result = [&] { result.emplace(work()); };
        co_await detail::call_on_thread(std::ref(keep_result));
        co_return std::move(result).value();
    }
}

} // namespace netdryrun::process

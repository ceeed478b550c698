#pragma once

// Before Asio, which in some releases uses std::exchange without including it.
#include <utility>
//
#include <boost/asio/awaitable.hpp>

#include <stop_token>

namespace netdryrun {

/// A coroutine on the program's one event loop.
///
/// Tasks are stopped through a `std::stop_token` and then return early. Asio's own cancellation would make
/// every later `co_await` throw, and so skip the clean-up that follows.
///
/// g++ 12 corrupts memory when the operand of `co_await` builds an aggregate, a capturing lambda or a `?:`
/// that holds a string. Give such arguments names first.
template <class Result = void>
using Task = boost::asio::awaitable<Result>;

using Stop = std::stop_token;

} // namespace netdryrun

// From Boost 1.86, Process v2 expects these from a compiled library, which Debian does not package. They are
// all that adopting a child and reaping it need.
#include <boost/version.hpp>

#if BOOST_VERSION >= 108600
#include <boost/process/v2/detail/last_error.hpp>
#include <boost/process/v2/detail/throw_error.hpp>
#include <boost/process/v2/error.hpp>

BOOST_PROCESS_V2_BEGIN_NAMESPACE
namespace detail {

error_code get_last_error() {
    return {errno, system_category()};
}

void do_throw_error(const error_code& err) {
    throw system_error(err);
}

void do_throw_error(const error_code& err, const char* location) {
    throw system_error(err, location);
}

} // namespace detail

// Boost's header calls these at start-up. Nothing here makes an error of either kind.
const error_category& error::get_utf8_category() {
    return system_category();
}

const error_category& error::get_exit_code_category() {
    return system_category();
}

BOOST_PROCESS_V2_END_NAMESPACE
#endif

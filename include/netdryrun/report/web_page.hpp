#pragma once

#include <boost/json/object.hpp>

#include <string>

namespace netdryrun::report {

/// One self-contained file: `frame` with the common style and scripts, its own `script`, and the `data` for
/// it.
std::string web_page(std::string_view frame, const std::string& script, const boost::json::object& data);

} // namespace netdryrun::report

#pragma once

#include "netdryrun/report/report.hpp"

#include <boost/json/value.hpp>

namespace netdryrun::report {

inline constexpr std::string_view report_schema = "netdryrun.report/v1";

boost::json::object to_json(const Report& report);

/// Reads what `to_json` wrote. Throws if the document is not a v1 report.
Report report_from_json(const boost::json::value& document);

/// A document as a file: its top levels indented, and each check or other small part on one line.
std::string json_text(const boost::json::value& document);
std::string json_text(const Report& report);

/// The items of a document's list, made one by one, as all at once would take many times their text's room.
struct LongList {
    std::string_view key; ///< The document has an empty list there.
    std::size_t size;
    std::function<boost::json::value(std::size_t)> item;
};
std::string json_text(const boost::json::object& document, const LongList& list);

// Parts that other documents share.
boost::json::value to_json(std::string_view text); ///< Valid UTF-8, whatever `text` holds.
boost::json::value text_or_null(std::string_view text);
boost::json::array to_json(const Strings& texts);
boost::json::object to_json(const Why& why);
boost::json::value to_json(const input::Values& values);
boost::json::object to_json(const Tested& tested);
boost::json::object to_json(const Environment& environment);
boost::json::array to_json(const platform::Replies& evidence);
boost::json::array to_json(const platform::BootErrors& errors);
boost::json::object warnings_json(const std::vector<Warning>& warnings);
boost::json::object counts_json(std::size_t passed, std::size_t failed);
double rounded(Seconds time);

} // namespace netdryrun::report

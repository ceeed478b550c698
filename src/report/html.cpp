#include "netdryrun/embedded/dom.js.hpp"
#include "netdryrun/embedded/layout.js.hpp"
#include "netdryrun/embedded/page.css.hpp"
#include "netdryrun/embedded/page.html.hpp"
#include "netdryrun/embedded/page.js.hpp"
#include "netdryrun/embedded/picture.js.hpp"
#include "netdryrun/report/formats.hpp"
#include "netdryrun/report/json.hpp"
#include "netdryrun/report/web_page.hpp"

#include <boost/json/serialize.hpp>

namespace netdryrun::report {
namespace {

// The report, and for each cause the places of its checks.
boost::json::object page_data(const Report& report) {
    boost::json::array causes;
    for (const auto& group : causes_of(report.failures())) {
        auto& places = causes.emplace_back(boost::json::array_kind).as_array();
        for (const auto* check : group.checks)
            places.emplace_back(check - report.checks.data());
    }
    auto data = to_json(report);
    data["causes"] = std::move(causes);
    return data;
}

} // namespace

std::string html(const Batch& batch) {
    boost::json::array labs;
    for (const auto& lab : batch.labs)
        labs.push_back(page_data(lab.report));
    const boost::json::object data{{"status", name_of(batch.status())},
                                   {"verdict", verdict_of(batch.status())},
                                   {"outcome", to_json(batch.outcome())},
                                   {"labs", std::move(labs)}};
    return web_page(embedded::page_html, embedded::page_js, data);
}

std::string web_page(std::string_view frame, const std::string& script, const boost::json::object& data) {
    const auto scripts = join({embedded::dom_js, embedded::layout_js, embedded::picture_js, script}, "\n");
    const auto page = replace_all(replace_all(frame, "@STYLE@", embedded::page_css), "@SCRIPT@", scripts);
    // With no `<` left in it, the data cannot end its script element.
    return replace_all(page, "@DATA@", replace_all(boost::json::serialize(data), "<", R"(\u003c)"));
}

} // namespace netdryrun::report

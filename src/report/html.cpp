#include "netdryrun/embedded/page.html.hpp"
#include "netdryrun/report/formats.hpp"
#include "netdryrun/report/json.hpp"

#include <boost/json/serialize.hpp>

namespace netdryrun::report {

std::string html(const Batch& batch) {
    boost::json::array labs;
    for (const auto& lab : batch.labs)
        labs.push_back(to_json(lab.report));
    const boost::json::object data{{"status", name_of(batch.status())},
                                   {"verdict", verdict_of(batch.status())},
                                   {"outcome", to_json(batch.outcome())},
                                   {"labs", std::move(labs)}};
    // With no `<` left in it, the data cannot end its script element.
    return replace_all(embedded::page_html, "@DATA@",
                       replace_all(boost::json::serialize(data), "<", R"(\u003c)"));
}

} // namespace netdryrun::report

#include "netdryrun/platform/json.hpp"

#include <boost/json/monotonic_resource.hpp>
#include <boost/json/parse.hpp>

namespace netdryrun::platform {

void not_understood(std::string_view what) {
    throw Unready("the output is not understood: {}", one_line(what));
}

Json Json::of(const Reply& reply) {
    if (!reply.parsed.has_value()) {
        if (reply.status != 0)
            throw Unready("{}", reply.complaint());
        boost::system::error_code error;
        auto value = boost::json::parse(reply.output, error,
                                        boost::json::make_shared_resource<boost::json::monotonic_resource>());
        if (error && trim(reply.output).starts_with('{'))
            not_understood("broken JSON");
        if (!value.is_object())
            throw Unready("{}", reply.complaint());
        reply.parsed = std::move(value);
    }
    return Json(std::any_cast<const boost::json::value&>(reply.parsed));
}

Json Json::operator[](std::string_view key) const {
    const auto* member = is_object() ? value_->get_object().if_contains(key) : nullptr;
    return member ? Json(*member) : Json();
}

Json Json::at(std::string_view key) const {
    const auto member = (*this)[key];
    if (!member)
        not_understood(fmt::format("it has no '{}'", key));
    return member;
}

std::vector<std::pair<std::string, Json>> Json::members() const {
    if (value_ && !value_->is_object())
        not_understood("an object was expected");
    std::vector<std::pair<std::string, Json>> result;
    if (value_)
        for (const auto& member : value_->get_object())
            result.emplace_back(member.key(), Json(member.value()));
    return result;
}

std::vector<Json> Json::items() const {
    if (value_ && !value_->is_array())
        not_understood("a list was expected");
    std::vector<Json> result;
    if (value_)
        for (const auto& item : value_->get_array())
            result.emplace_back(item);
    return result;
}

bool Json::is_true() const {
    if (value_ && !value_->is_bool())
        not_understood("true or false was expected");
    return value_ && value_->get_bool();
}

std::string Json::text() const {
    if (!value_)
        return {};
    if (value_->is_int64())
        return std::to_string(value_->get_int64());
    if (!value_->is_string())
        not_understood("text was expected");
    return std::string(value_->get_string());
}

std::optional<std::uint64_t> Json::number() const {
    const auto result = to_number<std::uint64_t>(text());
    if (value_ && !result)
        not_understood("a count was expected");
    return result;
}

} // namespace netdryrun::platform

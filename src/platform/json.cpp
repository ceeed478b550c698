#include "netdryrun/platform/json.hpp"

#include <boost/json/monotonic_resource.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/stream_parser.hpp>

namespace netdryrun::platform {
namespace {

using Documents = std::vector<boost::json::value>;

const Documents& documents_in(const Reply& reply) {
    if (!reply.parsed.has_value()) {
        if (reply.status != 0)
            throw Unready("{}", reply.complaint());
        Documents documents;
        boost::json::stream_parser parser;
        for (auto rest = trim(reply.output); !rest.empty(); rest = trim(rest)) {
            if (!rest.starts_with('{') && !rest.starts_with('[')) {
                if (documents.empty())
                    throw Unready("{}", reply.complaint());
                not_understood(rest);
            }
            boost::system::error_code error;
            parser.reset(boost::json::make_shared_resource<boost::json::monotonic_resource>());
            rest.remove_prefix(parser.write_some(rest.data(), rest.size(), error));
            if (error || !parser.done())
                not_understood("broken JSON");
            documents.push_back(parser.release());
        }
        reply.parsed = std::move(documents);
    }
    return std::any_cast<const Documents&>(reply.parsed);
}

Json only_document(const Reply& reply, boost::json::kind kind) {
    const auto& documents = documents_in(reply);
    if (documents.size() != 1 || documents.front().kind() != kind)
        throw Unready("{}", reply.complaint());
    return Json(documents.front());
}

} // namespace

void not_understood(std::string_view what) {
    throw Unready("the output is not understood: {}", one_line(what));
}

Json Json::of(const Reply& reply) {
    return only_document(reply, boost::json::kind::object);
}

Json Json::list_of(const Reply& reply) {
    return only_document(reply, boost::json::kind::array);
}

std::vector<Json> Json::all_of(const Reply& reply) {
    const auto& documents = documents_in(reply);
    return std::vector<Json>(documents.begin(), documents.end());
}

Json Json::operator[](std::string_view key) const {
    if (value_ && !value_->is_object())
        not_understood("an object was expected");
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

std::optional<net::Address> Json::address() const {
    const auto result = net::Address::parse(text());
    if (value_ && !result)
        not_understood("an address was expected, not " + text());
    return result;
}

std::optional<net::Prefix> Json::prefix() const {
    const auto result = net::Prefix::parse(text());
    if (value_ && !result)
        not_understood("a prefix was expected, not " + text());
    return result;
}

std::string Json::str() const {
    return value_ ? boost::json::serialize(*value_) : "null";
}

} // namespace netdryrun::platform

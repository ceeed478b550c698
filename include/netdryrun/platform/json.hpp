#pragma once

#include "netdryrun/net/address.hpp"
#include "netdryrun/platform/dialogue.hpp"

#include <boost/json/value.hpp>

namespace netdryrun::platform {

/// A view into a device's JSON. A missing member is an empty view, and a value of the wrong type is Unready.
class Json {
public:
    Json() = default;

    /// The reply's output, which must be one JSON object. The view lives as long as the reply.
    static Json of(const Reply& reply);

    /// Likewise for one JSON list.
    static Json list_of(const Reply& reply);

    /// Likewise for any number of objects, one after the other.
    static std::vector<Json> all_of(const Reply& reply);

    /// A view of `value`, which must outlive it.
    explicit Json(const boost::json::value& value) : value_(&value) {}

    explicit operator bool() const { return value_ != nullptr; }
    Json operator[](std::string_view key) const;

    /// Throws Unready if the member is missing.
    Json at(std::string_view key) const;

    bool is_object() const { return value_ && value_->is_object(); }
    bool is_list() const { return value_ && value_->is_array(); }
    bool is_empty_object() const { return is_object() && value_->get_object().empty(); }
    std::vector<std::pair<std::string, Json>> members() const;
    std::vector<Json> items() const;

    // For a missing value these give false, "" and nothing.
    bool is_true() const;
    std::string text() const;
    std::optional<std::uint64_t> number() const;
    std::optional<net::Address> address() const;
    std::optional<net::Prefix> prefix() const;

    /// As compact JSON.
    std::string str() const;

private:
    const boost::json::value* value_ = nullptr;
};

[[noreturn]] void not_understood(std::string_view what);

} // namespace netdryrun::platform

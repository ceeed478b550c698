#pragma once

#include <boost/json/value.hpp>

#include <optional>
#include <string>

/// The messages of the Model Context Protocol, in each revision that is served.
namespace netdryrun::mcp {

enum Code {
    parse_error = -32700,
    invalid_request = -32600,
    no_such_method = -32601,
    invalid_params = -32602,
    unsupported_version = -32022
};

struct Refusal {
    Code code;
    std::string message;
    boost::json::value data = nullptr;
};

/// Whether the value can be a request's id or a progress token.
bool is_identifier(const boost::json::value& value);

boost::json::object notification(std::string_view method, boost::json::object params);

/// The error that answers the request with this id.
boost::json::object error_response(const boost::json::value& id, const Refusal& refusal);

/// Whether, in this revision, an error about a message whose id cannot be read has no id. Before, it is null.
bool omits_unknown_id(std::string_view version);

/// A message from the client. Whatever it lacks reads as null.
class Request {
public:
    explicit Request(boost::json::value message) : message_(std::move(message)) {}

    const boost::json::value& id() const;
    const boost::json::value& method() const;
    const boost::json::value& param(std::string_view key) const;
    const boost::json::value& meta(std::string_view key) const;

    /// False for a notification or a response.
    bool wants_answer() const;
    std::optional<Refusal> flaw() const;
    boost::json::object answer(boost::json::object result, bool is_cacheable = false) const;

private:
    const boost::json::value& version() const;
    bool is_stateless() const;

    boost::json::value message_;
};

/// The revision that is spoken after this `initialize`.
std::string agreed_version(const Request& request);

/// The result of `initialize` or `server/discover`.
boost::json::object introduction(const Request& request);

} // namespace netdryrun::mcp

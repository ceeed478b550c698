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

/// Writes one message to standard output.
void send(boost::json::object message);
void refuse(const boost::json::value& id, const Refusal& refusal);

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
    void answer(boost::json::object result, bool is_cacheable = false) const;

private:
    const boost::json::value& version() const;
    bool is_stateless() const;

    boost::json::value message_;
};

/// The result of `initialize` or `server/discover`.
boost::json::object introduction(const Request& request);

} // namespace netdryrun::mcp

#include "netdryrun/mcp/server.hpp"

#include "netdryrun/mcp/protocol.hpp"
#include "netdryrun/mcp/tools.hpp"
#include "netdryrun/process/stream.hpp"

#include <boost/asio/this_coro.hpp>
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include <unistd.h>

namespace netdryrun::mcp {
namespace {

namespace json = boost::json;

constexpr std::size_t longest_message = 1 << 20, largest_batch = 1000;

/// What one line is answered with. A batch gets one array, once its last call has ended.
struct Answers {
    bool is_batch = false;
    std::size_t awaited = 0;
    json::array messages;
};
using AnswersPtr = std::shared_ptr<Answers>;

class Server {
public:
    Server(const Workspace& workspace, process::Writer& output, const Stop& stop)
        : workspace_(workspace), output_(output), stop_(stop) {}

    Task<> run(process::LineReader& input) {
        // A client that asks and never reads is kept waiting, so that its answers cannot fill the memory.
        constexpr std::size_t largest_backlog = 16 << 20;
        for (;;) {
            const auto line = co_await input.next(stop_.token());
            if (!line)
                break;
            if (!trim(*line).empty())
                co_await take(*line);
            co_await output_.drain(largest_backlog, process::never, stop_.token());
        }
        stop_.request();
        while (!calls_.empty())
            co_await call_ended_.wait();
    }

private:
    using Reaction = std::variant<std::monostate, json::object, const Tool*>;

    Task<> take(const std::string& line) {
        boost::system::error_code error;
        const auto message = json::parse(line, error);
        if (error || line.size() > longest_message) {
            send(refuse(nullptr, {parse_error, "this is not JSON, or it is longer than 1 MiB"}));
            co_return;
        }
        const auto answers = std::make_shared<Answers>();
        answers->is_batch = message.is_array() && !message.get_array().empty();
        const auto requests = answers->is_batch ? message.get_array() : json::array(1, message);
        if (requests.size() > largest_batch) {
            send(refuse(nullptr,
                        {invalid_request, fmt::format("a batch holds at most {} messages", largest_batch)}));
            co_return;
        }
        answers->awaited = requests.size();
        for (const auto& each : requests) {
            const Request request(each);
            auto reaction = react_to(request);
            if (const auto* tool = std::get_if<const Tool*>(&reaction)) {
                const auto running = calls_.try_emplace(json::serialize(request.id()), stop_.token()).first;
                co_await process::detach(call(**tool, request, running, answers));
            } else {
                settle(*answers, std::move(reaction));
            }
        }
    }

    // Nothing, an answer, or the tool that will give one.
    Reaction react_to(const Request& request) {
        if (request.method() == "notifications/cancelled")
            if (const auto found = calls_.find(json::serialize(request.param("requestId")));
                found != calls_.end()) {
                found->second.is_cancelled = true;
                found->second.stop.request();
            }
        if (!request.wants_answer())
            return {};
        if (const auto flaw = request.flaw())
            return refuse(request.id(), *flaw);
        if (request.method() == "initialize")
            omits_unknown_id_ = omits_unknown_id(agreed_version(request));
        if (request.method() == "server/discover" || request.method() == "initialize")
            return request.answer(introduction(request), true);
        if (request.method() == "ping")
            return request.answer({});
        if (request.method() == "tools/list")
            return request.answer({{"tools", describe_tools()}}, true);
        if (request.method() == "tools/call")
            return tool_for(request);
        return refuse(request.id(),
                      {no_such_method, "there is no method " + json::serialize(request.method())});
    }

    Reaction tool_for(const Request& request) const {
        const auto tool = std::ranges::find_if(
            tools(), [&](const Tool& each) { return request.param("name") == each.name.c_str(); });
        if (tool == tools().end())
            return refuse(request.id(),
                          {invalid_params, "there is no tool " + json::serialize(request.param("name"))});
        if (!request.param("arguments").is_object() && !request.param("arguments").is_null())
            return refuse(request.id(), {invalid_params, "the arguments must be an object"});
        if (calls_.contains(json::serialize(request.id())))
            return refuse(request.id(), {invalid_request, "a request with this id is still running"});
        return &*tool;
    }

    json::object refuse(const json::value& id, const Refusal& refusal) const {
        auto response = error_response(is_identifier(id) ? id : nullptr, refusal);
        if (!is_identifier(id) && omits_unknown_id_)
            response.erase("id");
        return response;
    }

    void settle(Answers& answers, Reaction reaction) {
        if (auto* answer = std::get_if<json::object>(&reaction))
            answers.messages.push_back(std::move(*answer));
        if (--answers.awaited == 0 && !answers.messages.empty())
            send(answers.is_batch ? json::value(answers.messages) : answers.messages.front());
    }

    void send(const json::value& message) { output_.write(json::serialize(message) + '\n'); }

    struct Running {
        explicit Running(const Stop& parent) : stop(parent) {}
        process::ChildStop stop;
        bool is_cancelled = false;
    };
    using Calls = std::map<std::string, Running>;

    Task<> call(const Tool& tool, Request request, Calls::iterator running, AnswersPtr answers) {
        const auto* given = request.param("arguments").if_object();
        Call call{workspace_, given ? *given : json::object(), {}, running->second.stop.token()};
        json::object result;
        process::ChildStop done(call.stop);
        auto work = process::finally(process::into(result, call_tool(tool, call)), [&] { done.request(); });
        co_await process::both(report_progress(request, call.progress, done.token()), std::move(work));
        settle(*answers, running->second.is_cancelled ? Reaction() : request.answer(tool_result(result)));
        calls_.erase(running);
        call_ended_.notify_all();
    }

    static json::object tool_result(const json::object& result) {
        const json::object text{{"type", "text"}, {"text", json::serialize(result)}};
        const auto* status = result.if_contains("status");
        return {{"content", json::array(1, text)},
                {"structuredContent", result},
                {"isError", status && *status == "error"}};
    }

    Task<> report_progress(const Request& request, const engine::Progress& progress, Stop stop) {
        constexpr Seconds period{1};
        for (int step = 1; is_identifier(request.meta("progressToken")); ++step) {
            co_await process::pause(period, stop);
            if (stop.stop_requested())
                break;
            const json::object params{{"progressToken", request.meta("progressToken")},
                                      {"progress", step},
                                      {"message", one_line(progress.str())}};
            send(notification("notifications/progress", params));
        }
    }

    const Workspace& workspace_;
    process::Writer& output_;
    process::ChildStop stop_;
    bool omits_unknown_id_ = true; // Until `initialize` agrees on an older revision.
    Calls calls_;
    process::Signal call_ended_;
};

} // namespace

Task<> serve(const Workspace& workspace, Stop stop) {
    constexpr Seconds grace{1};
    const auto executor = co_await boost::asio::this_coro::executor;
    const process::SharedDescriptor standard_input(STDIN_FILENO), standard_output(STDOUT_FILENO);
    process::LineReader input(executor, standard_input.copy(), longest_message);
    process::Writer output(executor, standard_output.copy());
    Server server(workspace, output, stop);
    co_await server.run(input);
    co_await output.drain(0, process::never, stop);
    // After an interrupt, the last answers go only to a client that is reading.
    co_await output.drain(0, process::steady_now() + grace, Stop());
}

} // namespace netdryrun::mcp

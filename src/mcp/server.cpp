#include "netdryrun/mcp/server.hpp"

#include "netdryrun/mcp/protocol.hpp"
#include "netdryrun/mcp/tools.hpp"
#include "netdryrun/process/loop.hpp"

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include <unistd.h>

namespace netdryrun::mcp {
namespace {

namespace json = boost::json;

constexpr std::size_t longest_message = 1 << 20;

class Server {
public:
    Server(const Workbench& workbench, const Stop& stop) : workbench_(workbench), stop_(stop) {}

    Task<> run() {
        std::string pending;
        std::array<char, 16384> block{};
        while (!stop_.requested()) {
            co_await process::readable(STDIN_FILENO, stop_.token());
            const auto size = stop_.requested() ? 0 : read(STDIN_FILENO, block.data(), block.size());
            if (size <= 0)
                break;
            for (const char c : std::string_view(block.data(), static_cast<std::size_t>(size))) {
                if (c == '\n')
                    co_await take(std::exchange(pending, {}));
                else if (pending.size() <= longest_message)
                    pending += c;
            }
        }
        co_await take(pending);
        stop_.request();
        while (!calls_.empty())
            co_await call_ended_.wait();
    }

private:
    Task<> take(std::string line) {
        if (trim(line).empty())
            co_return;
        boost::system::error_code error;
        const Request request(json::parse(line, error));
        const auto* tool = error || line.size() > longest_message ? nullptr : dispatch(request);
        if (error || line.size() > longest_message)
            refuse(nullptr, {parse_error, "this is not JSON, or it is longer than 1 MiB"});
        if (tool)
            co_await process::detach(
                call(*tool, request, calls_.try_emplace(json::serialize(request.id()), stop_.token()).first));
    }

    // Answers what can be answered at once. Gives the tool to call otherwise.
    const Tool* dispatch(const Request& request) {
        if (request.method() == "notifications/cancelled")
            if (const auto found = calls_.find(json::serialize(request.param("requestId")));
                found != calls_.end()) {
                found->second.is_cancelled = true;
                found->second.stop.request();
            }
        if (!request.wants_answer())
            return nullptr;
        if (const auto flaw = request.flaw())
            refuse(is_identifier(request.id()) ? request.id() : nullptr, *flaw);
        else if (request.method() == "server/discover" || request.method() == "initialize")
            request.answer(introduction(request), true);
        else if (request.method() == "ping")
            request.answer({});
        else if (request.method() == "tools/list")
            request.answer({{"tools", describe_tools()}}, true);
        else if (request.method() == "tools/call")
            return tool_for(request);
        else
            refuse(request.id(), {no_such_method, "there is no method " + json::serialize(request.method())});
        return nullptr;
    }

    const Tool* tool_for(const Request& request) const {
        const auto tool = std::ranges::find_if(
            tools(), [&](const Tool& each) { return request.param("name") == each.name.c_str(); });
        if (tool == tools().end())
            refuse(request.id(),
                   {invalid_params, "there is no tool " + json::serialize(request.param("name"))});
        else if (!request.param("arguments").is_object() && !request.param("arguments").is_null())
            refuse(request.id(), {invalid_params, "the arguments must be an object"});
        else if (calls_.contains(json::serialize(request.id())))
            refuse(request.id(), {invalid_request, "a request with this id is still running"});
        else
            return &*tool;
        return nullptr;
    }

    struct Running {
        explicit Running(const Stop& parent) : stop(parent) {}
        process::ChildStop stop;
        bool is_cancelled = false;
    };
    using Calls = std::map<std::string, Running>;

    Task<> call(const Tool& tool, Request request, Calls::iterator running) {
        const auto* given = request.param("arguments").if_object();
        Call call{workbench_, given ? *given : json::object(), {}, running->second.stop.token()};
        json::object result;
        process::ChildStop done(call.stop);
        auto work = process::finally(process::into(result, call_tool(tool, call)), [&] { done.request(); });
        co_await process::both(report_progress(request, call.progress, done.token()), std::move(work));
        if (!running->second.is_cancelled)
            request.answer(tool_result(result));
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

    static Task<> report_progress(const Request& request, const engine::Progress& progress, Stop stop) {
        constexpr Seconds period{1};
        for (int step = 1; is_identifier(request.meta("progressToken")); ++step) {
            co_await process::pause(period, stop);
            if (stop.stop_requested())
                break;
            const json::object params{{"progressToken", request.meta("progressToken")},
                                      {"progress", step},
                                      {"message", one_line(progress.str())}};
            send({{"method", "notifications/progress"}, {"params", params}});
        }
    }

    const Workbench& workbench_;
    process::ChildStop stop_;
    Calls calls_;
    process::Signal call_ended_;
};

} // namespace

Task<> serve(const Workbench& workbench, Stop stop) {
    Server server(workbench, stop);
    co_await server.run();
}

} // namespace netdryrun::mcp

#pragma once

#include "netdryrun/mcp/server.hpp"

#include <boost/json/value.hpp>

namespace netdryrun::mcp {

/// One use of a tool, whose arguments are of the types that it declares.
struct Call {
    const Workspace& workspace;
    boost::json::object arguments;
    engine::Progress progress;
    Stop stop;

    std::string text(std::string_view name) const;
    Strings texts(std::string_view name) const;
    bool flag(std::string_view name) const;

    /// A path argument, which counts from the root. Throws Error if it leads out of it.
    fs::path path(std::string_view name) const;
};

struct Tool {
    struct Parameter {
        std::string name, type, description;
        bool is_required = false;
    };

    std::string name, description;
    std::vector<Parameter> parameters;
    enum Effect { reads, runs_a_lab, destroys_a_lab } effect;
    Task<boost::json::object> (*perform)(Call&);
};

const std::vector<Tool>& tools();

/// The `tools` of `tools/list`.
boost::json::array describe_tools();

/// Never throws: trouble is a result whose status is `error`.
Task<boost::json::object> call_tool(const Tool& tool, Call& call);

// The tools.
Task<boost::json::object> dry_run(Call& call);
Task<boost::json::object> run_checks(Call& call);
Task<boost::json::object> destroy_lab(Call& call);
Task<boost::json::object> validate(Call& call);
Task<boost::json::object> check_types(Call& call);
Task<boost::json::object> compare_labs(Call& call);
Task<boost::json::object> record_baseline(Call& call);
Task<boost::json::object> mutate(Call& call);

} // namespace netdryrun::mcp

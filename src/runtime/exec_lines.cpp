#include "netdryrun/runtime/exec_lines.hpp"

#include "netdryrun/platform/table.hpp"

namespace netdryrun::runtime {
namespace {

bool only_readds_addresses(const topology::ExecLine& line, const Outcome& outcome) {
    const auto& argv = line.argv;
    const auto is_option = [](const std::string& word) { return word.starts_with('-'); };
    const auto object = std::find_if_not(argv.begin() + 1, argv.end(), is_option);
    const bool adds_address = fs::path(argv[0]).filename() == "ip" && argv.end() - object > 1 &&
                              std::string_view("address").starts_with(object[0]) &&
                              std::string_view("add").starts_with(object[1]);
    // This wording is about addresses alone. "File exists" can be about a route or a link.
    const auto said = lower(outcome.output);
    const bool is_lone_shell_command =
        contains(line.text, "ip addr") && line.text.find_first_of(";&|\n") == std::string::npos;
    return outcome.failure.empty() && (adds_address || is_lone_shell_command) &&
           (contains(said, "file exists") || contains(said, "address already assigned"));
}

} // namespace

std::optional<std::string> failure_of(const topology::Node& node, const topology::ExecLine& line,
                                      const Outcome& outcome) {
    // The line itself may be what starts a router on a node that seemed a plain host.
    std::optional<std::string> refusal;
    for (const auto* platform : platform::all_platforms())
        if (platform->startup() && !refusal)
            refusal = platform->startup()->refusal(node, line, outcome);
    if (!refusal && (outcome.succeeded() || only_readds_addresses(line, outcome)))
        return std::nullopt;
    return refusal.value_or(outcome.complaint());
}

std::optional<platform::BootError> exec_error(const topology::Topology& topology, const topology::Node& node,
                                              const topology::ExecLine& line, const Outcome& outcome) {
    const auto cause = failure_of(node, line, outcome);
    if (!cause)
        return std::nullopt;
    return platform::BootError{node.name, topology.shown, line.position.line,
                               fmt::format("exec '{}' failed", one_line(line.text)), *cause};
}

} // namespace netdryrun::runtime

#include "netdryrun/platform/bird/bird.hpp"
#include "netdryrun/platform/bird/birdc.hpp"
#include "netdryrun/platform/bird/files.hpp"
#include "netdryrun/platform/bird/protocols.hpp"

namespace netdryrun::platform::bird {
namespace {

/// "/etc/bird/bird.conf:12:3 syntax error, unexpected '}'"
struct RefusedLine {
    std::string path;
    int line = 0;
    std::string reason;
};

std::optional<RefusedLine> refused_line_in(std::string_view output) {
    for (const auto row : lines(output)) {
        for (const auto word : contains(row, "<WARN>") ? std::vector<std::string_view>() : words(row)) {
            const auto parts = split(word, ':');
            if (parts.size() == 3 && to_number<int>(parts[1]) && to_number<int>(parts[2]) &&
                !to_number<int>(parts[0]))
                return RefusedLine{std::string(parts[0]), *to_number<int>(parts[1]),
                                   one_line(trim(row.substr(row.find(word) + word.size())))};
        }
    }
    return std::nullopt;
}

std::string without_password(std::string_view line) {
    const auto secret = line.find("password");
    return one_line(trim(secret == std::string_view::npos
                             ? line
                             : fmt::format("{}password (hidden)", line.substr(0, secret))));
}

// BIRD takes a configuration whole or not at all.
std::optional<BootError> refusal_in(const topology::Node& node, std::string_view output) {
    const auto refused = refused_line_in(output);
    if (!refused)
        return std::nullopt;
    BootError error{node.name, refused->path, refused->line, "BIRD refused its configuration",
                    refused->reason};
    if (const auto file = node.bound_file(fs::path(refused->path).lexically_normal())) {
        const auto text = read_file(*file);
        const auto rows = split(text, '\n');
        error.file = as_the_user_knows(*file);
        if (refused->line > 0 && refused->line <= std::ssize(rows))
            error.what +=
                fmt::format(" at '{}'", without_password(rows[static_cast<std::size_t>(refused->line - 1)]));
        if (contains(text, "\r") || text.starts_with("\xEF\xBB\xBF"))
            error.cause += "; the file has Windows line ends or a byte order mark";
    }
    return error;
}

// A BIRD that has just been started may not have its socket yet.
Command await_answer() {
    return Command::shell(
        "for try in $(seq 100); do birdc show status 2>&1 && exit; "
        "grep -qsx bird /proc/[0-9]*/comm || [ $try -lt 10 ] || exit 1; sleep 0.1; done; exit 1");
}

Strings with_config(const topology::Node& node, Strings argv) {
    if (const auto config = bound_config(node); !config.empty())
        argv.insert(argv.end(), {"-c", config});
    return argv;
}

BootError why_it_is_not_running(const topology::Node& node, Script& script) {
    const auto& parse = script.run({with_config(node, {"bird", "-p"})});
    return refusal_in(node, parse.output + parse.errors)
        .value_or(BootError{.node = node.name,
                            .what = "BIRD is not running",
                            .cause = parse.succeeded() ? "" : parse.complaint()});
}

// "BIRD 2.0.12". Earlier releases cannot list what they have really exported.
bool is_readable_version(std::string_view software) {
    const auto parts =
        split(software.substr(software.find_first_of("0123456789") % (software.size() + 1)), '.');
    const auto part = [&](std::size_t i) {
        return i < parts.size() ? to_number<int>(parts[i]).value_or(99) : 0;
    };
    return part(0) == 2 && (part(1) > 0 || part(2) >= 8);
}

// An image that looks elsewhere runs its own example, which leaks nothing.
void review_config_in_use(const topology::Node& node, Script& script, BootErrors& errors) {
    const auto bound = bound_config(node);
    const auto in_use = configured_file(script.run(check_configuration()));
    if (bound.empty() || node.bound_file(in_use))
        return;
    const auto file = *node.bound_file(bound);
    const auto& text = script.run({{"cat", in_use}}).output;
    if (text != read_file(file) && !contains(text, fmt::format("include \"{}\"", bound)))
        errors.push_back(
            {node.name, as_the_user_knows(file), 0,
             fmt::format("BIRD runs {}, and this file is bound to {}", one_line(in_use), bound)});
}

// Such as a session whose password the kernel cannot use.
void review_protocols(const topology::Node& node, Script& script, BootErrors& errors) {
    for (const auto& protocol : parse_protocols(script.run(list_protocols())))
        if (const auto& error = or_empty(protocol.properties, "Last error");
            is_one_of(error, {"Error: Kernel MD5 auth failed", "Error: No listening socket"}))
            errors.push_back({.node = node.name,
                              .what = fmt::format("BIRD cannot start the protocol {}", protocol.name),
                              .cause = error});
}

// A `cmd` that fails stops its node, which could then not be asked for the line that BIRD refuses.
constexpr std::string_view start_or_stay = R"(#!/bin/sh
PATH=/usr/sbin:$PATH
case " $* " in *" -p "*) ;; *) bird -p "$@" || exec sleep infinity ;; esac
exec bird "$@"
)";

class BirdStartup final : public Startup {
public:
    HostSoftware host_software() const override { return {"bird", {}, "bird2"}; }

    Strings host_obstacles(const Node& node) const override {
        if (!bound_config(node).empty() || start_by_cmd(node) || start_by_exec(node))
            return {};
        return {fmt::format("the BIRD configuration inside {}'s image, as no bird.conf is bound", node.name)};
    }

    void prepare(const Node& node, NodeSetup& setup) const override {
        setup.folders.insert(setup.folders.end(), {"/run/bird", "/var/log/bird"});
        const auto config = bound_config(node);
        if (!config.empty() && !node.bound_file(default_config))
            setup.files[std::string(default_config)] = fmt::format("include \"{}\";\n", config);
        if (start_by_cmd(node))
            setup.files["/usr/local/sbin/bird"] = start_or_stay;
    }

    BootFindings start(const Node& node, const fs::path& folder, Script& script) const override {
        if (start_by_exec(node))
            return {};
        // Once it is in the background, it dies without a word. In the foreground it says why.
        const auto program = (folder / "bird").string();
        if (!start_by_cmd(node) && script.run({with_config(node, {program})}).succeeded() &&
            !script.run(birdc("show status")).succeeded())
            return {
                {{.node = node.name,
                  .what = "BIRD stopped as it started",
                  .cause = script.run({with_config(node, {"timeout", "2", program, "-f"})}).complaint()}}};
        if (start_by_cmd(node))
            script.run(await_answer());
        return {};
    }

    std::map<std::string, std::string> environment(const Node& /*node*/) const override { return {}; }

    bool is_meant_to_run(const Node& /*node*/, Script& script) const override {
        const auto& search = script.run(Command::shell("command -v bird"));
        return search.status == 0 || !search.failure.empty();
    }

    bool is_loading(const Processes& /*processes*/) const override { return false; }

    Strings awaited_daemons(const Node& node, const Processes& processes) const override {
        return has_process(processes, "bird") || start_by_exec(node) ? Strings() : Strings{"bird"};
    }

    BootFindings review_start(const Node& node, std::string_view log, const Processes& processes,
                              Script& script) const override {
        if (!has_process(processes, "bird"))
            return {fatal_refusals(node, log)};
        script.run(await_answer());
        return {};
    }

    BootErrors fatal_refusals(const Node& node, std::string_view log) const override {
        const auto error = refusal_in(node, log);
        return error ? BootErrors{*error} : BootErrors();
    }

    std::optional<std::string> refusal(const Node& /*node*/, const topology::ExecLine& line,
                                       const Outcome& outcome) const override {
        if (!contains(line.text, "birdc"))
            return std::nullopt;
        for (const auto row : lines(outcome.output))
            if (refused_line_in(row) || row.starts_with("syntax error") ||
                row.starts_with("No such command") || row.starts_with("Unable to connect") ||
                row == "No protocols match")
                return one_line(row);
        return std::nullopt;
    }

    BootFindings review_start_by_exec(const Node& /*node*/, Script& script) const override {
        script.run(await_answer());
        return {};
    }

    BootFindings review_router(const RunningRouter& router, Script& script) const override {
        const auto& node = router.node;
        const auto error = [&](std::string what, std::string cause = "") {
            return BootFindings{{{.node = node.name, .what = std::move(what), .cause = std::move(cause)}}};
        };
        if (router.daemons.empty())
            return {{why_it_is_not_running(node, script)}};
        if (router.daemons.size() > 1)
            return error("it runs several BIRDs, and only one can be read");
        if (router.software.empty())
            return error("birdc does not reach BIRD by its default socket",
                         script.run(birdc("show status")).complaint());
        if (!is_readable_version(router.software))
            return error(router.software + " cannot be read; it must be BIRD 2, from 2.0.8 on");
        BootFindings findings;
        review_config_in_use(node, script, findings.errors);
        review_protocols(node, script, findings.errors);
        return findings;
    }

    Strings log_files(const Node& node) const override {
        const auto document = written_document(node);
        Strings files;
        for (const auto& statement : document.statements)
            if (document.word(statement, 0) == "log" && document.word(statement, 1).starts_with('/'))
                files.push_back(document.word(statement, 1));
        return files;
    }

    // It leaves no record of a crash in any fixed place.
    Command crash_report(const std::string& /*daemon*/) const override { return {{"false"}}; }
};

} // namespace

const Startup& startup() {
    static const BirdStartup startup;
    return startup;
}

} // namespace netdryrun::platform::bird

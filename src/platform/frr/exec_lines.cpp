#include "netdryrun/platform/frr/exec_lines.hpp"

#include "netdryrun/platform/frr/load_log.hpp"
#include "netdryrun/topology/expand.hpp"

namespace netdryrun::platform::frr {
namespace {

// The words of the line, of the script that it gives a shell, and of the bound scripts that it names.
Strings words_run_by(const Node& node, const topology::ExecLine& line) {
    constexpr std::uintmax_t largest_script = 1 << 20;
    const auto is_shell = [](const fs::path& program) {
        return is_one_of(program.filename().string(), {"sh", "bash", "ash", "dash"});
    };
    Strings all;
    const auto add_script = [&](const std::string& script) {
        try {
            std::ranges::move(topology::split_command(script), std::back_inserter(all));
        } catch (const Error&) { // A here-document may hold a lone quote.
            for (const auto word : words(script))
                all.emplace_back(word);
        }
    };
    if (line.argv.size() > 2 && is_shell(line.argv[0]) && line.argv[1].starts_with('-') &&
        line.argv[1].ends_with('c'))
        add_script(line.argv[2]);
    else
        all = line.argv;
    const auto named = all;
    for (std::size_t i = 0; i < named.size(); ++i) {
        const bool is_run = i == 0 || is_shell(named[i - 1]) || named[i].ends_with(".sh");
        if (const auto file = node.bound_file(named[i]);
            is_run && file && fs::file_size(*file) < largest_script)
            add_script(read_file(*file));
    }
    return all;
}

struct VtyshUse {
    bool is_used = false;
    bool configures = false;
    std::string commands; ///< One on a line.
    Strings files;
};

VtyshUse vtysh_use_in(const Strings& all) {
    VtyshUse use;
    bool is_in_call = false;
    for (auto word = all.begin(); word != all.end(); ++word) {
        const auto program = fs::path(*word).filename().string();
        const bool has_value = is_in_call && word + 1 != all.end();
        const bool starts_frr = is_one_of(program, {"frrinit.sh", "watchfrr.sh"});
        if (has_value && is_one_of(*word, {"-c", "--command"}))
            use.commands += *++word + '\n';
        else if (has_value && is_one_of(*word, {"-f", "--inputfile", "<"}))
            use.files.push_back(*++word);
        use.is_used |= program == "vtysh" || starts_frr;
        use.configures |= starts_frr || word->starts_with("conf") || contains(*word, "\nconf") ||
                          (is_in_call && is_one_of(*word, {"-b", "--boot"}));
        is_in_call = (is_in_call || program == "vtysh") && !word->ends_with(';') &&
                     !is_one_of(*word, {"&&", "||", "|"});
    }
    use.configures |= !use.files.empty();
    return use;
}

bool is_syntax_error(std::string_view remark) {
    return remark.starts_with("Unknown command") || remark.starts_with("Command incomplete") ||
           remark.starts_with("Ambiguous command");
}

// What a `show` command answers while there is nothing to show yet.
bool is_empty_answer(std::string_view remark) {
    return remark.starts_with("No BGP") || remark.ends_with("instance not found") ||
           remark.ends_with("not in table") || contains(remark, "is not enabled");
}

} // namespace

std::optional<std::string> exec_refusal(const Node& node, const topology::ExecLine& line,
                                        const Outcome& outcome) {
    const auto use = vtysh_use_in(words_run_by(node, line));
    if (!use.is_used && !contains(line.text, "vtysh"))
        return std::nullopt;
    const auto log = read_load_log(outcome.output);
    for (const auto& refusal : log.refusals)
        if (refusal.kind != Refusal::Kind::already_so &&
            (refusal.text != "early exit from config file" || use.files.size() == 1))
            return fmt::format("FRR rejected line {}, '{}'{}", refusal.line, refusal.text,
                               refusal.reason.empty() ? "" : ": " + refusal.reason);

    const auto commands = parse_statements(use.commands);
    const bool asks = std::ranges::any_of(commands, [](const Statement& command) {
        return command.starts_with_any({"show", "sh", "sho", "do", "write", "wr", "copy", "clear", "ping"});
    });
    // Configuration that FRR takes prints nothing, but other commands and programs do.
    const bool should_be_silent =
        use.configures && !asks && fs::path(line.argv[0]).filename() == "vtysh" && !is_in("-E", line.argv);
    for (const auto& [text, is_complaint, is_failure] : log.remarks) {
        const bool lacks_daemon = text.ends_with(" is not running") && is_in(words(text)[0], daemon_names());
        const bool is_refusal = asks ? is_complaint && !is_empty_answer(text) : is_complaint || lacks_daemon;
        if (is_syntax_error(text) || should_be_silent || (use.configures && is_refusal))
            return text;
    }
    if (use.configures && log.has_failed)
        return "FRR rejected part of it";
    return std::nullopt;
}

std::vector<ConfigFile> exec_configuration(const topology::Topology& topology, const Node& node) {
    std::vector<ConfigFile> files{{.node = node.name, .shown = topology.shown}};
    for (const auto& line : node.exec) {
        const auto use = vtysh_use_in(words_run_by(node, line));
        for (auto& statement : parse_statements(use.configures ? use.commands : "")) {
            statement.line = line.position.line;
            files.front().statements.push_back(std::move(statement));
        }
        for (const auto& path : use.files)
            files.push_back(load_config_file(node, path));
    }
    return files;
}

} // namespace netdryrun::platform::frr

#include "netdryrun/platform/frr/reconfigure.hpp"

#include "netdryrun/platform/frr/running_config.hpp"
#include "netdryrun/platform/frr/vtysh.hpp"

#include <boost/range/adaptor/reversed.hpp>

#include <set>
#include <span>

namespace netdryrun::platform::frr {
namespace {

// A block that means nothing while it is empty, and that cannot always be removed.
bool is_mere_heading(std::string_view text) {
    const auto parts = words(text);
    return is_one_of(parts[0], {"address-family", "bfd", "line"})
               ? parts[0] != "bfd" || parts.size() == 1
               : is_one_of(parts[0], {"interface", "vrf"}) && (parts.size() == 2 || is_in("vrf", parts));
}

bool lies_in(const RunningLine& line, const RunningLine& block) {
    const auto depth = block.blocks.size();
    return line.blocks.size() > depth && line.blocks[depth] == block.text &&
           std::equal(block.blocks.begin(), block.blocks.end(), line.blocks.begin());
}

std::string without_last_words(std::string_view text, std::size_t count) {
    auto parts = words(text);
    parts.resize(parts.size() - std::min(count, parts.size() - 1));
    return fmt::format("{}", fmt::join(parts, " "));
}

} // namespace

RunningLines running_lines(std::string_view config) {
    RunningLines found;
    std::vector<Statement> open;
    for (auto& statement : parse_statements(config)) {
        if (statement.is_exit() || statement.starts_with_any({"Building", "Current"}))
            continue;
        while (!open.empty() && open.back().indent >= statement.indent)
            open.pop_back();
        RunningLine line{.text = statement.text};
        std::ranges::transform(open, std::back_inserter(line.blocks), &Statement::text);
        if (!is_mere_heading(line.text))
            found.push_back(std::move(line));
        open.push_back(std::move(statement));
    }
    return found;
}

RunningLine negated(RunningLine line) {
    line.text = line.text.starts_with("no ") ? line.text.substr(3) : "no " + line.text;
    return line;
}

RunningLines edits_between(const RunningLines& now, const RunningLines& wanted, std::size_t attempt) {
    const std::set present(now.begin(), now.end()), kept(wanted.begin(), wanted.end());
    RunningLines surplus, edits;
    for (const auto& line : now)
        if (!kept.contains(line) && (surplus.empty() || !lies_in(line, surplus.back())))
            surplus.push_back(line);
    for (const auto& line : boost::adaptors::reverse(surplus))
        edits.push_back(negated({line.blocks, without_last_words(line.text, attempt)}));
    std::ranges::copy_if(wanted, std::back_inserter(edits),
                         [&](const RunningLine& line) { return !present.contains(line); });
    return edits;
}

std::string running_config(Script& script) {
    const auto& config = script.must_run(vtysh("show running-config"), "read its configuration");
    if (!trim(config).ends_with("\nend"))
        throw Error("cannot read its configuration: it is cut short");
    return config;
}

void enter_regardless(const RunningLines& edits, Script& script) {
    constexpr std::size_t lines_per_command = 2000;
    Strings statements;
    for (std::size_t i = 0; i < edits.size(); ++i) {
        if (statements.empty() || edits[i].blocks.empty() || edits[i].blocks != edits[i - 1].blocks) {
            statements.insert(statements.end(), {"end", "configure"});
            statements.insert(statements.end(), edits[i].blocks.begin(), edits[i].blocks.end());
        }
        statements.push_back(edits[i].text);
        if (statements.size() < lines_per_command && i + 1 < edits.size())
            continue;
        auto command = configure(std::exchange(statements, {}));
        command.argv.insert(command.argv.begin() + 1, "--noerror");
        script.must_run(command, "change its configuration");
    }
}

void enter_strictly(const Strings& written, const Strings& daemons, Script& script) {
    const auto statements = parse_statements(join(written, "\n"));
    Strings entered;
    for (const auto& statement : statements) {
        if (!statement.daemon.empty() && !is_in(statement.daemon, daemons))
            throw Error("'{}' needs {}, which is not running", one_line(statement.text), statement.daemon);
        if (statement.text == "end")
            entered.insert(entered.end(), {"end", "configure"});
        else if (!statement.starts_with_any({"configure", "conf"}))
            entered.push_back(statement.text);
    }
    const auto before = running_config(script);
    if (const auto& outcome = script.run(configure(entered)); !outcome.succeeded())
        throw Error("FRR rejected a line: {}", outcome.complaint());
    const auto after = running_config(script);
    for (const auto& absence : absent_from(parse_statements(after), statements))
        if (absence.is_certain)
            throw Error("'{}' did not take effect", one_line(absence.statement.text));
    if (running_lines(before) == running_lines(after))
        throw Error("the lines change nothing in its configuration");
}

void revert_to(std::string_view saved, Script& script) {
    constexpr std::size_t most_attempts = 4, words_without_secrets = 3;
    const auto wanted = running_lines(saved);
    for (std::size_t attempt = 0;; ++attempt) {
        const auto edits = edits_between(running_lines(running_config(script)), wanted, attempt);
        if (edits.empty())
            return;
        if (attempt == most_attempts) {
            const auto parts = words(edits.front().text);
            throw Error(
                "its configuration could not be put back: '{} ...' does not work",
                fmt::join(std::span(parts).first(std::min<std::size_t>(parts.size(), words_without_secrets)),
                          " "));
        }
        enter_regardless(edits, script);
    }
}

} // namespace netdryrun::platform::frr

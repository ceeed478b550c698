#include "netdryrun/platform/frr/rejections.hpp"

#include <set>

namespace netdryrun::platform::frr {
namespace {

// vtysh knows the commands of every module, loaded or not.
std::string module_hint(const Refusal& refusal) {
    const auto* module = module_named_by(refusal.text);
    if (!module || refusal.kind != Refusal::Kind::unknown_to_daemon)
        return {};
    return fmt::format("{0} has not loaded its {1} module; add '-M {1}' to {0}_options in its daemons file",
                       module->daemon, module->name);
}

// The words by which a remark and a statement can be seen to be about the same thing.
std::set<std::string> telling_words(std::string_view text) {
    auto plain = replace_all(replace_all(lower(text), "route distinguisher", "rd"), ": ", " ");
    std::ranges::replace_if(
        plain,
        [](char c) {
            return contains("-,'\"()[]", {&c, 1});
        },
        ' ');
    std::set<std::string> telling;
    for (const auto word : words(plain))
        if (!is_one_of(word, {"a", "as", "in", "is", "to", "for", "ip", "bgp", "neighbor"}))
            telling.emplace(word);
    return telling;
}

// Those that have the most words in common with the remark, if any has one.
std::vector<const Statement*> named_by(const Remark& remark, const std::vector<const Statement*>& among) {
    const auto said = telling_words(remark.text);
    std::vector<const Statement*> best;
    std::ptrdiff_t most = 1;
    for (const auto* suspect : among) {
        const auto shared = std::ranges::count_if(telling_words(suspect->text),
                                                  [&](auto& word) { return said.contains(word); });
        if (shared > most)
            best.clear();
        if (shared >= most)
            best.push_back(suspect);
        most = std::max(most, shared);
    }
    return best;
}

class RejectionFinder {
public:
    RejectionFinder(const ConfigFile& file, const std::vector<Absence>& absences)
        : file_(file), statements_(file.statements), absences_(absences) {}

    BootErrors find(const LoadLog& log) && {
        note_refusals(log.refusals);
        note_remarks(log);
        if (errors_.empty() && log.has_crashed)
            add(0, "FRR rejected part of the file", "a daemon died while it was loading");
        note_certain_absences();
        if (errors_.empty() && log.has_failed && std::ranges::none_of(log.refusals, &Refusal::is_harmless))
            add(0, "FRR rejected part of the file", "it gives no line and no reason");
        std::ranges::stable_sort(errors_, {}, &BootError::line);
        return std::move(errors_);
    }

private:
    using Position = Statements::const_iterator;
    using Kind = Refusal::Kind;

    void add(int line, std::string what, std::string cause) {
        errors_.push_back({file_.node, file_.shown, line, std::move(what), std::move(cause)});
        explained_.insert(line);
    }

    void reject(int line, const std::string& text, std::string cause) {
        add(line, fmt::format("FRR rejected '{}'", one_line(text)), std::move(cause));
    }

    void lose(const Statement& statement, BootError& cause) {
        if (explained_.insert(statement.line).second && !statement.is_exit())
            cause.lost_lines.push_back(statement.text);
    }

    Position at(int line) const { return std::ranges::lower_bound(statements_, line, {}, &Statement::line); }

    // FRR takes the lines under a block that it has refused for unknown commands.
    Position end_of_consequences(Position refused) const {
        const auto next = refused + 1;
        const bool opens = next != statements_.end() && !next->is_top_level &&
                           (next->indent > refused->indent || next->section.ends_with(refused->text));
        return opens ? std::find_if(next, statements_.end(), [](auto& each) { return each.is_top_level; })
                     : next;
    }

    void note_refusals(std::vector<Refusal> refusals) {
        std::ranges::stable_sort(refusals, {}, &Refusal::line);
        std::optional<std::size_t> refused_block;
        auto block_end = statements_.begin();
        for (const auto& refusal : refusals) {
            const auto statement = at(refusal.line);
            const auto hint = module_hint(refusal);
            const auto same_module = std::ranges::find(errors_, hint, &BootError::cause);
            // FRR 10 reports a line once for each daemon.
            if (explained_.contains(refusal.line) || refusal.is_harmless())
                continue;
            if (statement == statements_.end()) {
                reject(refusal.line, refusal.text, refusal.reason);
            } else if (refusal.kind == Kind::after_configuration) {
                note_stray_exit(statement, refused_block);
            } else if (refused_block && statement < block_end && refusal.kind != Kind::refused) {
                lose(*statement, errors_[*refused_block]);
            } else {
                auto cause = static_cast<std::size_t>(same_module - errors_.begin());
                if (!hint.empty() && same_module != errors_.end()) {
                    lose(*statement, *same_module);
                } else {
                    cause = errors_.size();
                    reject(refusal.line, refusal.text,
                           !hint.empty()            ? hint
                           : refusal.reason.empty() ? "refused"
                                                    : refusal.reason);
                }
                if (const auto end = end_of_consequences(statement); end != statement + 1) {
                    refused_block = cause;
                    block_end = end;
                }
            }
        }
    }

    // The `exit` of a block that was refused is one too many.
    void note_stray_exit(Position noticed, std::optional<std::size_t> refused_block) {
        auto exit = noticed;
        while (exit != statements_.begin() && !exit->is_exit())
            --exit;
        if (std::all_of(exit, statements_.end(), [](auto& each) { return each.is_exit(); }))
            return;
        if (!refused_block)
            add(exit->line, fmt::format("FRR skipped all that follows '{}'", exit->text),
                "outside a block, it ends the configuration");
        for (auto lost = exit; lost != statements_.end(); ++lost)
            lose(*lost, refused_block ? errors_[*refused_block] : errors_.back());
    }

    std::vector<const Statement*> suspects() const {
        std::vector<const Statement*> found;
        for (const auto& absence : absences_)
            if (!explained_.contains(absence.statement.line))
                found.push_back(&absence.statement);
        return found;
    }

    // A remark gives no line, but the line that it is about is not in the running configuration.
    void note_remarks(const LoadLog& log) {
        constexpr std::size_t most_studied = 50;
        const bool had_errors = !errors_.empty();
        std::vector<Remark> unplaced;
        std::set<std::string> seen;
        for (const auto& refusal : log.refusals)
            seen.insert(refusal.reason);
        for (const auto& remark : log.remarks) {
            if (seen.size() >= log.refusals.size() + most_studied || !seen.insert(remark.text).second)
                continue;
            const auto named = named_by(remark, suspects());
            if (named.size() == 1)
                reject(named[0]->line, named[0]->text, remark.text);
            else if (remark.is_complaint || !(had_errors || log.has_crashed))
                unplaced.push_back(remark);
        }
        const auto left = suspects();
        for (std::size_t i = 0; i < unplaced.size(); ++i) {
            if (left.size() == unplaced.size())
                reject(left[i]->line, left[i]->text, unplaced[i].text);
            else
                note_unplaced(unplaced[i]);
        }
    }

    void note_unplaced(const Remark& remark) {
        auto possible = named_by(remark, suspects());
        if (possible.empty() && (remark.is_complaint || errors_.empty()))
            possible = suspects();
        Strings numbers;
        for (const auto* each : possible)
            numbers.push_back(std::to_string(each->line));
        const auto what = "FRR rejected part of the file: " + remark.text;
        if (possible.size() == 1)
            reject(possible[0]->line, possible[0]->text, remark.text);
        else if (!possible.empty())
            add(possible[0]->line, what,
                fmt::format("it gives no line, but is not running lines {}", join_some(numbers, 8)));
        else if (remark.is_failure && errors_.empty())
            note_by_words_alone(remark, what);
    }

    // mgmtd lists a line as running even if the daemon that it is for has refused it.
    void note_by_words_alone(const Remark& remark, const std::string& what) {
        std::vector<const Statement*> all;
        for (const auto& statement : statements_)
            all.push_back(&statement);
        if (const auto named = named_by(remark, all); named.size() == 1)
            add(named[0]->line, what, "it gives no line, but this one has its words");
        else
            add(0, what, "it gives no line");
    }

    void note_certain_absences() {
        for (const auto& [statement, is_certain] : absences_) {
            if (is_certain && errors_.empty())
                add(statement.line, fmt::format("'{}' did not take effect", one_line(statement.text)),
                    "FRR said nothing, but it is not in the running configuration");
            else if (is_certain)
                lose(statement, errors_.back());
        }
    }

    const ConfigFile& file_;
    const Statements& statements_;
    const std::vector<Absence>& absences_;
    BootErrors errors_;
    std::set<int> explained_;
};

} // namespace

// ... error [validation] ... xpath [/frr-route-map:lib/route-map[name='IN']/entry[sequence='20']/exit-policy]
std::vector<Refusal> route_map_refusals(const ConfigFile& file, std::string_view daemon_log) {
    std::vector<Refusal> refusals;
    for (const auto entry : lines(daemon_log)) {
        const auto parts = split(entry, '\'');
        if (parts.size() < 5 || !contains(parts[0], "error processing") ||
            !parts[0].ends_with("route-map[name="))
            continue;
        const auto message = entry.find("message: ");
        const auto subject =
            entry.substr(0, message).substr(static_cast<std::size_t>(parts[4].data() - entry.data()));
        std::vector<const Statement*> in_entry;
        for (const auto& statement : file.statements)
            if (const auto block = words(statement.section);
                block.size() == 4 && block[0] == "route-map" && block[1] == parts[1] && block[3] == parts[3])
                in_entry.push_back(&statement);
        const auto spelled =
            replace_all(replace_all(replace_all(subject, "exit-policy", "on-match"), ":", " "), "/", " ");
        if (const auto named = named_by({spelled}, in_entry); named.size() == 1)
            refusals.push_back({named[0]->line, Refusal::Kind::refused, named[0]->text,
                                message == std::string_view::npos ? "it is not valid in this entry"
                                                                  : one_line(split(entry, '%').back())});
    }
    return refusals;
}

BootErrors find_rejections(const ConfigFile& file, const LoadLog& log, const std::vector<Absence>& absences) {
    return RejectionFinder(file, absences).find(log);
}

} // namespace netdryrun::platform::frr

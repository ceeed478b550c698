#include "netdryrun/report/markdown_parts.hpp"

#include "netdryrun/report/formats.hpp"

namespace netdryrun::report::md {
namespace {

constexpr std::size_t longest_why = 1500;

// More backticks than `text` has in a row, so that it cannot end them.
std::string backticks_around(std::string_view text, std::size_t least) {
    std::string ticks(least, '`');
    while (contains(text, ticks))
        ticks += '`';
    return ticks;
}

std::string diagram_label(std::string text) {
    std::ranges::replace_if(
        text,
        [](char c) {
            return !is_plain_name(std::string{'a', c}, "-_./");
        },
        '?');
    return text;
}

std::string folded_evidence(const std::vector<platform::ReplyPtr>& evidence, std::size_t longest_output) {
    return evidence.empty() ? "" : folded("Evidence", fenced(evidence_text(evidence, longest_output)));
}

} // namespace

std::string code(std::string_view text, std::size_t most) {
    const auto line = one_line(text, most);
    const auto ticks = backticks_around(line, 1);
    const auto* padding = contains(line, "`") || line.empty() ? " " : "";
    return ticks + padding + line + padding + ticks;
}

std::string fenced(std::string_view text) {
    constexpr std::size_t longest = 4000;
    const auto body = valid_utf8(printable(trim(text)).substr(0, longest));
    return fmt::format("{0}text\n{1}{2}\n{0}\n\n", backticks_around(body, 3), body,
                       text.size() > longest ? "\n..." : "");
}

std::string folded(std::string_view summary, std::string_view body) {
    return fmt::format("<details><summary>{}</summary>\n\n{}\n\n</details>\n\n", summary, trim(body));
}

std::string as_many_as_fit(std::size_t count, std::size_t budget,
                           const std::function<std::string(std::size_t)>& item) {
    std::string text;
    for (std::size_t i = 0; i < count; ++i) {
        const auto next = item(i);
        if (text.size() + next.size() > budget)
            return fmt::format("{}\n{} more are in the JSON report.\n\n", text, count - i);
        text += next;
    }
    return text + "\n";
}

std::string heading(Status status) {
    const auto* sign = status == Status::passed ? "✅" : status == Status::inconclusive ? "⚠️" : "❌";
    return fmt::format("## {} {}\n\n", sign, verdict_of(status));
}

std::string failed_check(const CheckResult& check, const std::string& config) {
    constexpr std::size_t longest_output = 1500;
    return fmt::format("❌ {} at {}\n- Expected on {}: {}\n- Seen: {}\n{}\n{}", code(check.name),
                       code(input::locate(config, {check.line, 0})), code(check.node), code(check.expected),
                       code(check.detail),
                       check.why ? "- Why: " + code(check.why->str(), longest_why) + "\n" : "",
                       folded_evidence(check.evidence, longest_output));
}

std::string cause(const FailureGroup& group) {
    constexpr std::size_t most_checks = 5, longest_output = 300;
    const auto& why = *group.why;
    Strings names;
    for (const auto* check : group.checks)
        names.push_back(code(check->name, 150));
    return fmt::format("🔎 {}\n{}{}- Fails: {}\n\n{}", code(why.cause, longest_why),
                       why.node.empty() ? "" : "- Router: " + code(why.node) + "\n",
                       why.file.empty() ? "" : "- At: " + code(why.place()) + "\n",
                       join_some(names, most_checks), folded_evidence(why.evidence, longest_output));
}

std::string warning_list(const std::vector<Warning>& warnings) {
    if (warnings.empty())
        return {};
    return "### Warnings\n\n" + as_many_as_fit(warnings.size(), other_budget, [&](std::size_t i) {
               return "- " + code(warnings[i].str()) + "\n";
           });
}

std::string hash_list(const std::vector<const Tested*>& tested, std::string_view title) {
    Strings items;
    for (const auto* lab : tested) {
        if (lab->files.empty())
            continue;
        items.push_back(fmt::format(
            "- {}{}{}\n", code(lab->config), lab->complete ? "" : " (this list is incomplete)",
            lab->deployed_by_this_run ? ""
                                      : " (this run did not deploy the lab, which may not run these files)"));
        for (const auto& [path, hash] : lab->files)
            items.push_back(fmt::format("  - {} {}\n", code(hash), code(path)));
    }
    return items.empty() ? "" : folded(title, as_many_as_fit(items.size(), other_budget, [&](std::size_t i) {
                                           return items[i];
                                       }));
}

std::string image_list(const std::vector<const Environment*>& environments) {
    constexpr std::size_t budget = 1500, most_nodes = 10;
    std::map<std::string, Strings> nodes_by_image;
    for (const auto* environment : environments)
        for (const auto& node : environment->nodes)
            if (!node.digest.empty())
                nodes_by_image[code(node.image) + " " + code(node.digest) +
                               (node.software.empty() ? "" : ", " + code(node.software))]
                    .push_back(node.name);
    Strings items;
    for (const auto& [image, nodes] : nodes_by_image) {
        const std::set<std::string> distinct(nodes.begin(), nodes.end());
        items.push_back(fmt::format("- {} on {}\n", image,
                                    code(join_some({distinct.begin(), distinct.end()}, most_nodes))));
    }
    return items.empty() ? "" : folded("Images", as_many_as_fit(items.size(), budget, [&](std::size_t i) {
                                           return items[i];
                                       }));
}

std::string picture(const Environment& environment, const std::set<std::string>& marked,
                    const std::set<std::string>& causes, std::size_t budget) {
    std::string text = "```mermaid\ngraph LR\n";
    std::map<std::string, std::size_t, std::less<>> ids;
    for (const auto& node : environment.nodes) {
        const auto id = ids.emplace(node.name, ids.size()).first->second;
        const auto [sign, style] = causes.contains(node.name)   ? std::pair("cause: ", ":::cause")
                                   : marked.contains(node.name) ? std::pair("✗ ", ":::failing")
                                                                : std::pair("", "");
        text += fmt::format("  n{}[\"{}{}\"]{}\n", id, sign, diagram_label(node.name), style);
    }
    for (const auto& [a, b] : environment.links)
        text += fmt::format("  n{} --- n{}\n", ids[a.substr(0, a.find(':'))], ids[b.substr(0, b.find(':'))]);
    text += "  classDef cause fill:#cf222e,stroke:#82071e,color:#fff\n"
            "  classDef failing stroke:#cf222e,stroke-width:3px,stroke-dasharray:5 3\n```\n\n";
    return environment.nodes.empty() || text.size() > budget ? "" : text;
}

} // namespace netdryrun::report::md

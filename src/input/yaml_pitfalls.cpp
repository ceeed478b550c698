#include "netdryrun/input/yaml_pitfalls.hpp"

#include "netdryrun/base/text.hpp"
#include "netdryrun/input/yaml.hpp"

namespace netdryrun::input {

std::string nested_too_deep() {
    return fmt::format("nested deeper than the limit of {} levels", deepest_nesting);
}

std::string too_many_values() {
    return fmt::format("more than the limit of {} values, counting each use of an alias", most_values);
}

void refuse_oversized(std::string_view text, Problems& problems) {
    constexpr std::size_t most_open_brackets = 10'000; // Brackets in strings count too, hence the slack.
    std::size_t dashes = 0, flow_maps = 0, aliases = 0, separators = 0, open_brackets = 0;
    Position position{1, 0};
    char before = '\n';
    for (std::size_t at = 0; at < text.size(); before = text[at++]) {
        const char c = text[at];
        if (c == '#' && (before == '\n' || before == ' ')) {
            at = std::min(text.find('\n', at), text.size()) - 1;
            continue;
        }
        if (c == '\0')
            problems.stop_at(position, "this is not a text file; save it as UTF-8");
        position.line += c == '\n';
        dashes += before == '-' && (c == ' ' || c == '\n');
        flow_maps += c == '{';
        aliases += c == '*' && (before == ' ' || before == ',');
        separators += c == ',' || (before == ':' && c == ' ');
        open_brackets += c == '[' || c == '{';
        open_brackets -= (c == ']' || c == '}') && open_brackets > 0;
        if (open_brackets > most_open_brackets)
            problems.stop_at(position, nested_too_deep());
        if (separators > most_values / 2)
            problems.stop_at(position, too_many_values());
        if (std::max({dashes, flow_maps, aliases}) > most_list_entries)
            problems.stop_at(position, fmt::format("more than the limit of {} checks or other list entries",
                                                   most_list_entries));
    }
}

bool quote_runs_away(std::string_view text, std::size_t start) {
    while (start < text.size() && (text[start] == '&' || text[start] == '!')) // An anchor or a tag.
        start = text.find_first_not_of(" \n", text.find_first_of(" \n", start));
    if (start >= text.size() || (text[start] != '"' && text[start] != '\''))
        return false;
    const char quote = text[start];
    auto end = start + 1;
    for (; end < text.size(); ++end) {
        if ((quote == '"' && text[end] == '\\') || (quote == '\'' && text.substr(end, 2) == "''"))
            ++end;
        else if (text[end] == quote)
            break;
    }
    if (end >= text.size())
        return true;
    const auto scalar = text.substr(start, end - start + 1);
    if (!is_in('\n', scalar))
        return false;
    const auto line_start = text.rfind('\n', start) + 1;
    const auto content = text.find_first_not_of("- ", line_start);
    const auto least_indent = content == start ? 0 : content - line_start + 1;
    const auto spanned = lines(scalar);
    return std::any_of(spanned.begin() + 1, spanned.end(),
                       [&](std::string_view line) { return line.find_first_not_of(' ') < least_indent; });
}

std::string likely_cause(std::string_view text, int line_number) {
    const auto all = lines(text);
    if (line_number < 1 || static_cast<std::size_t>(line_number) > all.size())
        return {};
    const auto line = all[static_cast<std::size_t>(line_number) - 1];
    if (line.find('\t') < line.find_first_not_of(" \t"))
        return " (indent with spaces, not tabs)";
    if (line.starts_with("```"))
        return " (remove the Markdown fence)";
    if (contains(line, "\u00a0") ||
        (line_number > 1 && contains(all[static_cast<std::size_t>(line_number) - 2], "\u00a0")))
        return " (replace the non-breaking space, here or on the line before, with a plain one)";
    if (trim(line).ends_with("::") || contains(line, ":: "))
        return " (put quotes around an address that ends in '::')";
    return " (look at the indentation and the quotes, here and on the line before)";
}

void drop_empty_last_document(std::string& text) {
    const auto marker = text.rfind("\n---");
    if (marker != std::string::npos &&
        std::ranges::all_of(lines(std::string_view(text).substr(marker + 4)),
                            [](auto line) { return trim(line).empty() || trim(line).starts_with('#'); }))
        text.resize(marker + 1);
}

} // namespace netdryrun::input

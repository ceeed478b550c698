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

std::string too_many_entries() {
    return fmt::format("more than the limit of {} checks or other list entries", most_list_entries);
}

namespace {

// Where the quote that opens at `start` closes, or the end of the text.
std::size_t closing_quote(std::string_view text, std::size_t start) {
    const char quote = text[start];
    auto end = start + 1;
    for (; end < text.size(); ++end) {
        if ((quote == '"' && text[end] == '\\') || (quote == '\'' && text.substr(end, 2) == "''"))
            ++end;
        else if (text[end] == quote)
            break;
    }
    return std::min(end, text.size());
}

// Counts the values that punctuation promises, at the least.
class SizeEstimate {
public:
    explicit SizeEstimate(Problems& problems) : problems_(problems) {}

    void add_line(std::string_view line) {
        ++position_.line;
        if (is_in('\0', line))
            problems_.stop_at(position_, "this is not a text file; save it as UTF-8");
        char last_mark = ':';
        for (std::size_t at = 0; at < line.size(); ++at) {
            const char c = line[at];
            if (c == '#' && (at == 0 || line[at - 1] == ' '))
                break;
            if ((c == '"' || c == '\'') && is_in(last_mark, std::string_view(":-,[{")))
                at = closing_quote(line, at);
            else
                add_character(c, at + 1 == line.size() || line[at + 1] == ' ', last_mark);
            last_mark = c == ' ' ? last_mark : c;
        }
    }

private:
    void add_character(char c, bool ends_word, char last_mark) {
        constexpr std::size_t most_open_brackets =
            10'000; // Brackets in plain text count too, hence the slack.
        if (c == '[' || c == '{')
            commas_.push_back(0);
        else if ((c == ']' || c == '}') && !commas_.empty())
            commas_.pop_back();
        const bool separates = c == ',' && !commas_.empty();
        const bool starts_entry = c == '-' && ends_word && (last_mark == ':' || last_mark == '-');
        values_ += separates || starts_entry || c == '[' || c == '{' ||
                   (c == ':' && (ends_word || last_mark == '"'));
        if (commas_.size() > most_open_brackets)
            problems_.stop_at(position_, nested_too_deep());
        if (separates && ++commas_.back() > most_list_entries)
            problems_.stop_at(position_, too_many_entries());
        if (values_ > most_values)
            problems_.stop_at(position_, too_many_values());
    }

    Problems& problems_;
    Position position_;
    std::vector<std::size_t> commas_; // For each open bracket.
    std::size_t values_ = 0;
};

} // namespace

void refuse_oversized(std::string_view text, Problems& problems) {
    SizeEstimate estimate(problems);
    for (std::size_t start = 0; start < text.size();) {
        const auto end = std::min(text.find('\n', start), text.size());
        estimate.add_line(text.substr(start, end - start));
        start = end + 1;
    }
}

bool quote_runs_away(std::string_view text, std::size_t start) {
    while (start < text.size() && (text[start] == '&' || text[start] == '!')) // An anchor or a tag.
        start = text.find_first_not_of(" \n", text.find_first_of(" \n", start));
    if (start >= text.size() || (text[start] != '"' && text[start] != '\''))
        return false;
    const auto end = closing_quote(text, start);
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

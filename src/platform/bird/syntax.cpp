#include "netdryrun/platform/bird/syntax.hpp"

#include "netdryrun/base/error.hpp"
#include "netdryrun/base/files.hpp"
#include "netdryrun/net/address.hpp"

namespace netdryrun::platform::bird {
namespace {

using TokenKind = Token::Kind;

bool is_name_character(char c) {
    return std::isalnum(static_cast<unsigned char>(c)) || c == '_';
}

std::size_t length_through(std::string_view text, std::string_view ending, std::size_t from) {
    const auto found = text.find(ending, from);
    return found == std::string_view::npos ? text.size() : found + ending.size();
}

// Of the space or the comment that the text starts with, if any.
std::size_t gap_length(std::string_view text) {
    if (text.starts_with('#'))
        return length_through(text, "\n", 1);
    if (text.starts_with("/*"))
        return length_through(text, "*/", 2);
    return std::isspace(static_cast<unsigned char>(text[0])) ? 1 : 0;
}

// A dot or a colon may follow it, as in `10.0.0.1..10.0.0.9` or a label.
std::size_t address_length(std::string_view text) {
    constexpr std::size_t longest = 48;
    auto run = text.substr(0, longest);
    run = run.substr(0, std::min(run.find_first_not_of("0123456789abcdefABCDEF:."), run.find("..")));
    if (run.find_first_of(":.") == std::string_view::npos)
        return 0;
    if (net::Address::parse(run))
        return run.size();
    return net::Address::parse(run.substr(0, run.size() - 1)) ? run.size() - 1 : 0;
}

std::pair<TokenKind, std::size_t> first_token_of(std::string_view text) {
    if (text[0] == '"' || text[0] == '\'')
        return {text[0] == '"' ? TokenKind::text : TokenKind::word,
                length_through(text, text.substr(0, 1), 1)};
    if (const auto length = address_length(text))
        return {TokenKind::address, length};
    if (const auto length =
            static_cast<std::size_t>(std::ranges::find_if_not(text, is_name_character) - text.begin()))
        return {std::isdigit(static_cast<unsigned char>(text[0])) ? TokenKind::number : TokenKind::word,
                length};
    const bool is_double =
        is_one_of(text.substr(0, 2), {"..", "!=", "!~", "<=", ">=", "&&", "||", "[=", "=]", "->"});
    return {TokenKind::sign, is_double ? 2 : 1};
}

int nesting_change(std::string_view token) {
    return is_one_of(token, {"(", "[", "[="}) ? 1 : is_one_of(token, {")", "]", "=]"}) ? -1 : 0;
}

} // namespace

std::string Token::value() const {
    const bool is_quoted = written.size() > 1 && (written[0] == '"' || written[0] == '\'');
    return is_quoted ? written.substr(1, written.size() - 2) : written;
}

Document::Document(const std::string& path, const FileFinder& find) {
    add_files(path, find, 0);
    for (std::size_t next = 0; next < tokens.size(); ++next) // Past a brace that closes nothing.
        std::ranges::move(parse_block(next, 0), std::back_inserter(statements));
    describe_lines();
}

void Document::add_files(const std::string& pattern, const FileFinder& find, int depth) {
    constexpr int deepest_include = 8; // As in BIRD.
    constexpr std::size_t least_cost = 1024;
    for (const auto& file : depth <= deepest_include ? find(pattern) : std::vector<SourceFile>()) {
        if (size_ += std::max(file.text.size(), least_cost); size_ > largest_input)
            throw Error("its BIRD configuration is past the limit of {} MiB", largest_input >> 20U);
        add_file(file, find, depth);
    }
}

void Document::add_file(const SourceFile& file, const FileFinder& find, int depth) {
    int number = 1, last_number = 0;
    bool is_glued = false;
    for (std::string_view rest = file.text; !rest.empty();) {
        auto length = gap_length(rest);
        const bool is_token = length == 0;
        if (is_token) {
            const auto [kind, token_length] = first_token_of(rest);
            length = token_length;
            if (std::exchange(last_number, number) != number)
                lines.push_back({.file = file.shown, .line = number});
            tokens.push_back({kind, std::string(rest.substr(0, length)), lines.size() - 1, is_glued});
        }
        is_glued = is_token;
        number += static_cast<int>(std::ranges::count(rest.substr(0, length), '\n'));
        rest.remove_prefix(length);

        const auto count = tokens.size();
        if (is_token && count > 2 && at(count - 1) == ";" && at(count - 3) == "include" &&
            tokens[count - 2].kind == TokenKind::text) {
            const auto pattern = fs::path(file.path).parent_path() / tokens[count - 2].value();
            tokens.resize(count - 3);
            add_files(pattern.lexically_normal().string(), find, depth + 1);
            last_number = 0;
        }
    }
}

// Stops at the brace that closes the block.
std::vector<Statement> Document::parse_block(std::size_t& next, int depth) const {
    constexpr int deepest_block = 64;
    std::vector<Statement> block;
    while (next < tokens.size() && at(next) != "}") {
        Statement statement{.begin = next};
        // Their variables may be declared between the name and the block.
        const bool awaits_block = depth == 0 && is_one_of(at(next), {"filter", "function"});
        for (int nesting = 0; next < tokens.size(); nesting += nesting_change(at(next++)))
            if (nesting <= 0 && (at(next) == "{" || at(next) == "}" || (at(next) == ";" && !awaits_block)))
                break;
        statement.head_end = statement.end = next;
        if (at(next) == "{" && depth < deepest_block) {
            statement.block = parse_block(++next, depth + 1);
            statement.end = next = std::min(next + 1, tokens.size());
        } else if (at(next) != "}" && next < tokens.size()) {
            ++next;
        }
        if (statement.end > statement.begin)
            block.push_back(std::move(statement));
    }
    return block;
}

// A line is known by what it says and what it is part of, and not by its number, which edits change.
void Document::describe_lines() {
    std::map<std::string, int> repeats;
    for (const auto& top : statements) {
        const auto head = top.has_block() && at(top.begin) != "function" ? top.head_end : top.begin + 2;
        const auto block = shown(top.begin, std::min({head, top.begin + 3, top.end}));
        for (auto begin = top.begin, end = begin; begin < top.end; begin = end) {
            auto& line = lines[tokens[begin].line];
            std::string secrets;
            for (; end < tokens.size() && tokens[end].line == tokens[begin].line; ++end)
                secrets += is_secret(end) ? sha256(tokens[end].written) : "";
            if (!line.text.empty())
                break;
            line.text = shown(begin, end);
            line.block = begin == top.begin ? "" : block;
            line.identity = fmt::format("{}\n{}{}", line.block, line.text, secrets);
            line.identity += fmt::format("\n{}", repeats[line.identity]++);
        }
    }
}

bool Document::is_secret(std::size_t token) const {
    return token > 0 && is_one_of(at(token - 1), {"password", "key", "secret"}) &&
           tokens[token].kind != TokenKind::sign;
}

std::string Document::word(const Statement& statement, std::size_t index) const {
    return statement.begin + index < statement.head_end ? tokens[statement.begin + index].value() : "";
}

std::optional<std::size_t> Document::after(const Statement& statement, std::string_view opening) const {
    auto next = statement.begin;
    for (const auto expected : words(opening))
        if (next == statement.head_end || at(next++) != expected)
            return std::nullopt;
    return next;
}

std::string Document::shown(std::size_t begin, std::size_t end) const {
    std::string text;
    for (auto i = begin; i < std::min(end, tokens.size()); ++i)
        text.append(i == begin || tokens[i].is_glued ? "" : " ").append(is_secret(i) ? "(hidden)" : at(i));
    return text;
}

net::ConfigLine Document::line_of(const Statement& statement, std::string value) const {
    auto line = lines[tokens[statement.begin].line];
    line.text = shown(statement.begin, statement.head_end);
    line.value = std::move(value);
    return line;
}

std::string Document::rewritten(const Edits& edits) const {
    std::string text;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (const auto edit = edits.find(i); edit != edits.end()) {
            text += ' ' + edit->second.second + ' ';
            if (i = edit->second.first; i >= tokens.size())
                break;
        }
        const bool starts_line = i > 0 && tokens[i].line != tokens[i - 1].line;
        text.append(starts_line ? "\n" : tokens[i].is_glued ? "" : " ").append(at(i));
    }
    return text + '\n';
}

} // namespace netdryrun::platform::bird

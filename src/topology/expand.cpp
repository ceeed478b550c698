#include "netdryrun/topology/expand.hpp"

#include "netdryrun/base/error.hpp"
#include "netdryrun/base/files.hpp"

#include <utility>

namespace netdryrun::topology {
namespace {

std::string_view leading_variable(std::string_view text) {
    if (text.empty() || std::isdigit(static_cast<unsigned char>(text[0])) != 0)
        return {};
    const auto end = std::ranges::find_if(
        text, [](char c) { return std::isalnum(static_cast<unsigned char>(c)) == 0 && c != '_'; });
    return {text.begin(), end};
}

// `expression` is `V`, or `V` with an operator and a word. Gives nothing where the text is to stay.
std::optional<std::string> value_of(std::string_view expression) {
    const std::string name(leading_variable(expression));
    if (name.empty())
        return std::nullopt;
    const char* value = std::getenv(name.c_str());
    const bool has_text = value != nullptr && *value != '\0';
    auto rest = expression.substr(name.size());
    if (rest.empty())
        return has_text ? value : "$" + name;
    const bool empty_is_unset = rest.starts_with(':');
    rest.remove_prefix(empty_is_unset ? 1 : 0);
    if (rest.starts_with('+'))
        return value ? expand_environment(rest.substr(1)) : "";
    if (!rest.starts_with('-') && !rest.starts_with('='))
        return std::nullopt;
    return has_text || (value && !empty_is_unset) ? value : expand_environment(rest.substr(1));
}

} // namespace

std::string expand_environment(std::string_view text) {
    constexpr std::size_t longest_expression = 4096;
    std::string result;
    for (auto dollar = text.find('$'); dollar != std::string_view::npos; dollar = text.find('$')) {
        result += text.substr(0, dollar);
        text.remove_prefix(dollar + 1);
        std::size_t length = 0;
        std::optional<std::string> value;
        if (text.starts_with('$')) {
            length = 1;
            value = "$";
        } else if (!text.starts_with('{')) {
            length = leading_variable(text).size();
            value = value_of(text.substr(0, length));
        } else if (const auto end = text.substr(0, longest_expression).find('}');
                   end != std::string_view::npos) {
            length = end + 1;
            value = value_of(text.substr(1, end - 1));
        }
        result += value.value_or("$");
        text.remove_prefix(value ? length : 0);
        if (result.size() > largest_input)
            throw Error("with its variables expanded, the topology is larger than the limit of {} MiB",
                        largest_input >> 20U);
    }
    return result.append(text);
}

Strings split_command(std::string_view line) {
    Strings argv;
    char quote = 0;
    bool escaped = false, in_word = false, in_comment = false;
    for (const char c : line) {
        const bool is_plain = quote == 0 && !escaped;
        if (in_comment || (is_plain && !in_word && c == '#')) {
            in_comment = c != '\n';
            continue;
        }
        if (is_plain && std::isspace(static_cast<unsigned char>(c)) != 0) {
            in_word = false;
            continue;
        }
        if (!std::exchange(in_word, true))
            argv.emplace_back();
        const bool is_literal = std::exchange(escaped, false);
        if (!is_literal && c == '\\' && quote != '\'')
            escaped = true;
        else if (!is_literal && (quote == 0 ? c == '"' || c == '\'' : c == quote))
            quote = quote == 0 ? c : '\0';
        else
            argv.back() += c;
    }
    if (quote != 0 || escaped)
        throw Error("a quote or backslash in '{}' is not closed", line);
    return argv;
}

bool is_template(std::string_view text) {
    return contains(text, "{{") && std::ranges::any_of(lines(text), [](std::string_view line) {
               return contains(line, "{{") && !trim(line).starts_with('#');
           });
}

} // namespace netdryrun::topology

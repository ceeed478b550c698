#include "netdryrun/base/text.hpp"

#include <boost/locale/encoding_utf.hpp>
#include <fmt/format.h>

#include <cctype>

namespace netdryrun {
namespace {

constexpr std::string_view blanks = " \t\r\n\v\f";

bool is_alnum(char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0;
}

bool only(std::string_view text, std::string_view also) {
    return std::ranges::all_of(text, [&](char c) { return is_alnum(c) || is_in(c, also); });
}

// C0, DEL, C1, and the marks that reorder or break text on screen.
bool is_control(char32_t c) {
    return (c < 0x20 && c != '\n' && c != '\t') || (c >= 0x7f && c <= 0x9f) || (c >= 0x2028 && c <= 0x202e) ||
           (c >= 0x2066 && c <= 0x2069) || c == 0xfffe || c == 0xffff;
}

// Insertions, deletions, substitutions and swaps of neighbours.
std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
    for (std::size_t i = 0; i <= a.size(); ++i) {
        for (std::size_t j = 0; j <= b.size(); ++j) {
            auto& best = cost[i][j] = i + j;
            if (i > 0 && j > 0)
                best = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1,
                                 cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = std::min(best, cost[i - 2][j - 2] + 1);
        }
    }
    return cost[a.size()][b.size()];
}

} // namespace

std::string lower(std::string_view text) {
    std::string result(text);
    for (char& c : result)
        c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    return result;
}

std::string_view trim(std::string_view text) {
    const auto first = text.find_first_not_of(blanks);
    if (first == std::string_view::npos)
        return {};
    return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
    std::string result;
    for (auto at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
        result.append(text.substr(0, at)).append(to);
        text.remove_prefix(at + from.size());
    }
    return result.append(text);
}

std::string join(const Strings& parts, std::string_view separator) {
    return fmt::format("{}", fmt::join(parts, separator));
}

std::string join_some(const Strings& parts, std::size_t most) {
    if (parts.size() <= most)
        return join(parts);
    const auto end = parts.begin() + static_cast<std::ptrdiff_t>(most);
    return fmt::format("{} and {} more", fmt::join(parts.begin(), end, ", "), parts.size() - most);
}

std::string counted(std::size_t count, std::string_view singular, std::string_view plural) {
    if (count == 1)
        return fmt::format("1 {}", singular);
    return plural.empty() ? fmt::format("{} {}s", count, singular) : fmt::format("{} {}", count, plural);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (auto at = text.find(separator); at != std::string_view::npos; at = text.find(separator)) {
        parts.push_back(text.substr(0, at));
        text.remove_prefix(at + 1);
    }
    parts.push_back(text);
    return parts;
}

std::vector<std::string_view> lines(std::string_view text) {
    auto parts = split(text, '\n');
    if (parts.back().empty())
        parts.pop_back();
    return parts;
}

std::vector<std::string_view> words(std::string_view text) {
    std::vector<std::string_view> parts;
    while (!(text = trim(text)).empty()) {
        parts.push_back(text.substr(0, text.find_first_of(blanks)));
        text.remove_prefix(parts.back().size());
    }
    return parts;
}

bool is_plain_name(std::string_view text, std::string_view also) {
    return !text.empty() && (is_alnum(text[0]) || text[0] == '_') && only(text, also);
}

std::string valid_utf8(std::string_view text) {
    return boost::locale::conv::utf_to_utf<char>(text.data(), text.data() + text.size());
}

std::string printable(std::string_view text) {
    using boost::locale::conv::utf_to_utf;
    std::u32string result;
    for (const char32_t c : utf_to_utf<char32_t>(text.data(), text.data() + text.size())) {
        if (is_control(c))
            result += utf_to_utf<char32_t>(fmt::format("\\x{:02x}", static_cast<unsigned>(c)));
        else
            result += c;
    }
    return utf_to_utf<char>(result);
}

std::string one_line(std::string_view text, std::size_t most) {
    const auto head = text.substr(0, 16 * most);
    auto line = printable(fmt::format("{}", fmt::join(words(head), " ")));
    if (line.size() <= most && head.size() == text.size())
        return line;
    return valid_utf8(line.substr(0, most - 3)) + "...";
}

std::string did_you_mean(std::string_view word, const Strings& candidates) {
    constexpr std::size_t longest_word = 64;
    if (word.size() > longest_word)
        return {};
    const auto folded = lower(word);
    const std::string* nearest = nullptr;
    std::size_t least = std::clamp<std::size_t>(word.size() / 3, 1, 3) + 1;
    for (const auto& candidate : candidates) {
        if (candidate.size() > longest_word)
            continue;
        if (const auto distance = edit_distance(folded, lower(candidate)); distance < least) {
            least = distance;
            nearest = &candidate;
        }
    }
    return nearest ? fmt::format("; did you mean '{}'?", *nearest) : "";
}

std::string environment(const char* name) {
    const char* value = std::getenv(name);
    return value ? value : "";
}

std::string shell_line(const Strings& argv) {
    std::string line;
    for (const auto& word : argv) {
        if (!line.empty())
            line += ' ';
        line +=
            !word.empty() && only(word, "-_./:,+@%") ? word : "'" + replace_all(word, "'", R"('\'')") + "'";
    }
    return line;
}

} // namespace netdryrun

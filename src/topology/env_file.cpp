#include "netdryrun/topology/env_file.hpp"

#include "netdryrun/base/text.hpp"
#include "netdryrun/input/yaml.hpp"

namespace netdryrun::topology {
namespace {

// `\$` stays, for the expansion that follows.
std::string without_escapes(std::string_view text) {
    std::string result;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] != '\\' || at + 1 == text.size() || text[at + 1] == '$') {
            result += text[at];
            continue;
        }
        const char escaped = text[++at];
        result += escaped == 'n' ? '\n' : escaped == 'r' ? '\r' : escaped;
    }
    return result;
}

class EnvFileReader {
public:
    explicit EnvFileReader(const fs::path& path)
        : path_(path), text_(input::decode(read_file(path))), rest_(text_) {}

    Variables read() && {
        for (skip(" \t\n"); !rest_.empty(); skip(" \t\n")) {
            if (rest_.starts_with('#')) {
                take(rest_.find('\n'));
                continue;
            }
            const auto name = read_name();
            skip(" \t");
            auto value = rest_.starts_with('"') || rest_.starts_with('\'') ? read_quoted() : read_plain();
            variables_[name] = std::move(value);
        }
        return std::move(variables_);
    }

private:
    std::string read_name() {
        if (rest_.starts_with("export ") || rest_.starts_with("export\t"))
            take(rest_.find_first_of(" \t"));
        const auto name = trim(take(rest_.find_first_of("=:\n")));
        if (!is_plain_name(name, "_.") || rest_.empty() || rest_.starts_with('\n'))
            refuse("this line is not of the form NAME=value");
        take(1);
        return std::string(name);
    }

    // Of several blanks with a `#` after them, the last starts the comment.
    std::string read_plain() {
        const auto line = take(rest_.find('\n'));
        auto end = line.size();
        for (std::size_t at = 1; at < line.size(); ++at)
            if (line[at] == '#' && (line[at - 1] == ' ' || line[at - 1] == '\t'))
                end = at;
        return expanded(trim(line.substr(0, end)));
    }

    std::string read_quoted() {
        const char quote = rest_.front();
        auto end = rest_.find(quote, 1);
        while (end != std::string_view::npos && rest_[end - 1] == '\\')
            end = rest_.find(quote, end + 1);
        if (end == std::string_view::npos)
            refuse("this quote is not closed");
        const auto inside = take(end + 1).substr(1, end - 1);
        return quote == '"' ? expanded(without_escapes(inside)) : std::string(inside);
    }

    // Only names in capitals are variables, and an unknown one is empty.
    std::string expanded(std::string_view text) {
        std::string result;
        for (auto dollar = text.find('$'); dollar != std::string_view::npos; dollar = text.find('$')) {
            const bool is_escaped = text.substr(0, dollar).ends_with('\\');
            result += text.substr(0, is_escaped ? dollar - 1 : dollar);
            text.remove_prefix(dollar + 1);
            const auto after_brace = text.substr(text.starts_with('{') ? 1 : 0);
            const std::string name(after_brace.substr(
                0, after_brace.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")));
            if (is_escaped || name.empty()) {
                result += '$';
                continue;
            }
            text = after_brace.substr(name.size());
            text.remove_prefix(text.starts_with('}') ? 1 : 0);
            if (const auto known = variables_.find(name); known != variables_.end()) {
                if ((expanded_bytes_ += known->second.size()) > largest_input)
                    refuse(fmt::format("its variables expand to more than the limit of {} MiB",
                                       largest_input >> 20U));
                result += known->second;
            }
        }
        return result.append(text);
    }

    std::string_view take(std::size_t most) {
        const auto taken = rest_.substr(0, most);
        rest_.remove_prefix(taken.size());
        return taken;
    }

    void skip(std::string_view characters) { take(rest_.find_first_not_of(characters)); }

    [[noreturn]] void refuse(const std::string& reason) const {
        const auto line = 1 + std::ranges::count(std::string_view(text_.data(), rest_.data()), '\n');
        throw Error("{}:{}: {}", path_.string(), line, reason);
    }

    const fs::path& path_;
    std::string text_;
    std::string_view rest_;
    Variables variables_;
    std::size_t expanded_bytes_ = 0;
};

} // namespace

Variables read_env_file(const fs::path& path) {
    return EnvFileReader(path).read();
}

} // namespace netdryrun::topology

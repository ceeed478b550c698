#include "netdryrun/net/as_path.hpp"

#include "netdryrun/base/error.hpp"
#include "netdryrun/base/text.hpp"

namespace netdryrun::net {
namespace {

std::string expand_underscores(std::string_view pattern) {
    std::string result;
    bool escaped = false, in_class = false;
    for (const char c : pattern) {
        if (c == '_' && !escaped)
            result += in_class ? " ,{}()" : R"((?:^|$|[ ,{}()\[\]]))";
        else
            result += c;
        if (!escaped && (c == '[' || c == ']'))
            in_class = c == '[';
        escaped = !escaped && c == '\\';
    }
    return result;
}

std::string undotted(std::string_view number) {
    const auto halves = split(number, '.');
    const auto high = to_number<std::uint16_t>(halves.front()), low = to_number<std::uint16_t>(halves.back());
    return halves.size() == 2 && high && low ? std::to_string(*high * 65536U + *low) : std::string(number);
}

} // namespace

std::string normalize_as_path(std::string_view text) {
    const auto spaced = fmt::format("{} ", fmt::join(words(text), " "));
    std::string result;
    for (std::size_t at = 0; at < spaced.size();) {
        const auto end = spaced.find_first_not_of("0123456789.", at);
        result += undotted(std::string_view(spaced).substr(at, end - at)) + spaced[end];
        at = end + 1;
    }
    result.pop_back();
    return result;
}

AsPathPattern::AsPathPattern(std::string_view pattern) : Pattern(expand_underscores(pattern), pattern) {}

} // namespace netdryrun::net

#include "netdryrun/net/as_path.hpp"

#include "netdryrun/base/error.hpp"
#include "netdryrun/base/text.hpp"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <array>

namespace netdryrun::net {
namespace {

// Ample for real patterns, and small enough that a runaway one cannot stall the event loop.
constexpr std::uint32_t match_step_limit = 100'000;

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

AsPathPattern::AsPathPattern(std::string_view pattern) {
    const auto expanded = expand_underscores(pattern);
    int error = 0;
    PCRE2_SIZE offset = 0;
    auto* code = pcre2_compile(reinterpret_cast<PCRE2_SPTR>(expanded.c_str()), expanded.size(), 0, &error,
                               &offset, nullptr);
    if (!code) {
        std::array<char, 256> message{};
        pcre2_get_error_message(error, reinterpret_cast<PCRE2_UCHAR*>(message.data()), message.size());
        throw Error("'{}' is not a valid pattern: {}", pattern, message.data());
    }
    code_ = std::shared_ptr<pcre2_code>(code, pcre2_code_free);
}

std::optional<bool> AsPathPattern::matches(std::string_view as_path) const {
    const std::shared_ptr<pcre2_match_context> limits(pcre2_match_context_create(nullptr),
                                                      pcre2_match_context_free);
    const std::shared_ptr<pcre2_match_data> data(pcre2_match_data_create(1, nullptr), pcre2_match_data_free);
    pcre2_set_match_limit(limits.get(), match_step_limit);
    const std::string subject(as_path);
    const int result = pcre2_match(static_cast<const pcre2_code*>(code_.get()),
                                   reinterpret_cast<PCRE2_SPTR>(subject.c_str()), subject.size(), 0, 0,
                                   data.get(), limits.get());
    if (result < 0 && result != PCRE2_ERROR_NOMATCH)
        return std::nullopt;
    return result >= 0;
}

} // namespace netdryrun::net

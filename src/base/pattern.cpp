#include "netdryrun/base/pattern.hpp"

#include "netdryrun/base/error.hpp"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <array>

namespace netdryrun {

Pattern::Pattern(std::string_view pattern, std::string_view written) {
    const std::string text(pattern);
    int error = 0;
    PCRE2_SIZE offset = 0;
    auto* code = pcre2_compile(reinterpret_cast<PCRE2_SPTR>(text.c_str()), text.size(), PCRE2_MULTILINE,
                               &error, &offset, nullptr);
    if (!code) {
        std::array<char, 256> message{};
        pcre2_get_error_message(error, reinterpret_cast<PCRE2_UCHAR*>(message.data()), message.size());
        throw Error("'{}' is not a valid pattern: {}", written, message.data());
    }
    code_ = std::shared_ptr<pcre2_code>(code, pcre2_code_free);
}

std::optional<bool> Pattern::matches(std::string_view text) const {
    // Ample for real patterns, and small enough that a runaway one cannot stall the event loop.
    constexpr std::uint32_t step_limit = 100'000;
    const std::shared_ptr<pcre2_match_context> limits(pcre2_match_context_create(nullptr),
                                                      pcre2_match_context_free);
    const std::shared_ptr<pcre2_match_data> data(pcre2_match_data_create(1, nullptr), pcre2_match_data_free);
    pcre2_set_match_limit(limits.get(), step_limit);
    const std::string subject(text);
    const int result = pcre2_match(static_cast<const pcre2_code*>(code_.get()),
                                   reinterpret_cast<PCRE2_SPTR>(subject.c_str()), subject.size(), 0, 0,
                                   data.get(), limits.get());
    if (result < 0 && result != PCRE2_ERROR_NOMATCH)
        return std::nullopt;
    return result >= 0;
}

} // namespace netdryrun

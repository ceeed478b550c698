#pragma once

#include "netdryrun/base/text.hpp"
#include "netdryrun/net/settings.hpp"

#include <fmt/format.h>

/// A failed check and a lab's state to a cause.
namespace netdryrun::explain {

/// Where a trail has led.
struct Cause {
    Strings trail;    ///< What was seen on the way, from the symptom on.
    std::string text; ///< It names no prefix, so that failures can share it. Empty if the trail ran out.
    std::string node; ///< Empty unless one router is shown to be at fault.
    net::ConfigLine line;
    bool is_intended = false; ///< A scenario's fault, or a session that a check wants down.

    bool is_established() const { return !text.empty(); }

    /// The same, reached by one more step.
    template <class... Args>
    Cause after(fmt::format_string<Args...> step, Args&&... args) const {
        auto longer = *this;
        longer.trail.insert(longer.trail.begin(), fmt::format(step, std::forward<Args>(args)...));
        return longer;
    }
};

/// `line` may be null.
template <class... Args>
Cause blame(const std::string& node, const net::ConfigLine* line, fmt::format_string<Args...> text,
            Args&&... args) {
    return {{}, fmt::format(text, std::forward<Args>(args)...), node, line ? *line : net::ConfigLine()};
}

/// A cause that cannot be laid on one router.
template <class... Args>
Cause unattributed(fmt::format_string<Args...> text, Args&&... args) {
    return blame("", nullptr, text, std::forward<Args>(args)...);
}

template <class... Args>
Cause dead_end(fmt::format_string<Args...> last_step, Args&&... args) {
    return Cause().after(last_step, std::forward<Args>(args)...);
}

/// One cause for several of equal standing, which names a router only if no other is named. At least one.
Cause agreed(const std::vector<Cause>& causes);

/// What one end of a link or session has for a setting.
struct Choice {
    std::string node;
    std::string value;
    const net::ConfigLine* line = nullptr;
};

/// Of two ends that disagree, the one that differs from the rest of the lab, or null.
const Choice* odd_one_out(const Choice& a, const Choice& b, const std::vector<Choice>& rest);

/// Blames that end, if there is one. `what` is such as "the MTU of r1:eth1 and r2:eth1".
Cause disagreement(const std::string& what, const Choice& a, const Choice& b,
                   const std::vector<Choice>& rest);

/// The same for passwords, which it does not show. An empty one is none.
Cause password_disagreement(const std::string& what, Choice a, Choice b, std::vector<Choice> rest);

} // namespace netdryrun::explain

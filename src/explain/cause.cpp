#include "netdryrun/explain/cause.hpp"

namespace netdryrun::explain {

Cause agreed(const std::vector<Cause>& causes) {
    const auto weight = [](const Cause& cause) {
        return std::tuple(cause.is_established() && !cause.is_intended, !cause.node.empty(),
                          cause.is_established());
    };
    const auto& best = *std::ranges::max_element(causes, {}, weight);
    Strings texts;
    bool is_disputed = false;
    for (const auto& cause : causes) {
        is_disputed |= !cause.node.empty() && cause.node != best.node;
        if (!cause.node.empty() && !is_in(cause.text, texts))
            texts.push_back(cause.text);
    }
    if (!is_disputed)
        return best;
    texts.resize(std::min<std::size_t>(texts.size(), 3));
    return dead_end("more than one router could be the cause: {}", join(texts, "; or "));
}

const Choice* odd_one_out(const Choice& a, const Choice& b, const std::vector<Choice>& rest) {
    const auto is_shared = [&](const Choice& end) {
        return std::ranges::any_of(
            rest, [&](auto& other) { return other.node != end.node && other.value == end.value; });
    };
    if (is_shared(a) != is_shared(b))
        return is_shared(a) ? &b : &a;

    // The lab uses both values, or neither. Then one end may still be unlike the rest of its own router.
    const auto has_at_home = [&](const Choice& end, bool same) {
        return std::ranges::any_of(
            rest, [&](auto& other) { return other.node == end.node && (other.value == end.value) == same; });
    };
    const auto is_odd = [&](const Choice& end, const Choice& other) {
        return has_at_home(end, false) && !has_at_home(end, true) && has_at_home(other, true) &&
               !has_at_home(other, false);
    };
    return is_odd(a, b) ? &a : is_odd(b, a) ? &b : nullptr;
}

namespace {

Cause blame_odd_end(const std::string& difference, const Choice* odd) {
    return odd ? blame(odd->node, odd->line, "{}, and {} is unlike the rest of the lab", difference,
                       odd->node)
               : unattributed("{}, and nothing shows which is meant", difference);
}

// So that the text is the same from either end.
std::pair<const Choice&, const Choice&> in_order(const Choice& a, const Choice& b) {
    return a.node < b.node ? std::pair<const Choice&, const Choice&>(a, b)
                           : std::pair<const Choice&, const Choice&>(b, a);
}

} // namespace

Cause disagreement(const std::string& what, const Choice& a, const Choice& b,
                   const std::vector<Choice>& rest) {
    const auto [first, second] = in_order(a, b);
    return blame_odd_end(
        fmt::format("{} is {} on {} but {} on {}", what, first.value, first.node, second.value, second.node),
        odd_one_out(a, b, rest));
}

Cause password_disagreement(const std::string& what, Choice a, Choice b, std::vector<Choice> rest) {
    if (!a.value.empty() && !b.value.empty()) {
        const auto [first, second] = in_order(a, b);
        std::erase_if(rest, [](const Choice& other) { return other.value.empty(); });
        return blame_odd_end(fmt::format("{} differs between {} and {}", what, first.node, second.node),
                             odd_one_out(a, b, rest));
    }
    const auto hide = [](Choice& choice) { choice.value = choice.value.empty() ? "not set" : "set"; };
    hide(a);
    hide(b);
    std::ranges::for_each(rest, hide);
    return disagreement(what, a, b, rest);
}

} // namespace netdryrun::explain

#pragma once

#include "netdryrun/platform/dialogue.hpp"

namespace netdryrun::platform::junos {

/// Junos's JSON is XML in disguise: each value is a list of elements, and a key can repeat in one object,
/// where a JSON reader would keep only one.
struct Element {
    std::string name, text;
    std::vector<Element> children;

    std::vector<const Element*> all(std::string_view child) const;
    /// The first, or an element without a name.
    const Element& operator[](std::string_view child) const;
    /// The first. Throws Unready if there is none.
    const Element& at(std::string_view child) const;

    explicit operator bool() const { return !name.empty(); }
    /// Whether its text, a list of flags, has this one.
    bool has_word(std::string_view word) const { return is_in(word, words(text)); }
    /// Nothing if the element is missing. Throws Unready for any other text.
    std::optional<std::uint64_t> number() const;
};

Command show_command(std::string_view what);

/// The whole answer, which may be an error. It lives as long as the reply. Throws Unready if it is no JSON.
const Element& document(const Reply& reply);

/// The answer's root element. The exit status is 0 whatever happens, so without that root this throws
/// Unready, in the router's words.
const Element& root(const Reply& reply, std::string_view name);

/// Whether the answer is that this protocol is not configured: "BGP is not running".
bool says_not_running(const Reply& reply, std::string_view protocol);

} // namespace netdryrun::platform::junos

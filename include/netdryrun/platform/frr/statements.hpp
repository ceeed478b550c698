#pragma once

#include "netdryrun/base/text.hpp"

namespace netdryrun::platform::frr {

/// A line of FRR configuration that is no comment.
struct Statement {
    int line = 0;
    std::size_t indent = 0;
    std::string text;    ///< With single spaces, and its first keywords in full.
    std::string section; ///< The lines that open the block and the address family that it is in.
    bool is_top_level = false;
    std::string_view daemon; ///< The optional daemon without which it does nothing, if there is one.

    /// Whether its first words are these.
    bool starts_with(std::string_view first_words) const;
    bool starts_with_any(std::initializer_list<std::string_view> choices) const;
    bool is_exit() const { return text.starts_with("exit") || is_one_of(text, {"quit", "end"}); }
};
using Statements = std::vector<Statement>;

/// Whether its daemon is needed for it. A router that saves its configuration writes an empty `bfd` block.
inline bool does_something(const Statement& statement) {
    return !statement.is_exit() && statement.text != "bfd" && !statement.starts_with("no");
}

/// A part of a daemon that is loaded only if its options say so.
struct Module {
    std::string_view keyword, daemon, name;
};
/// The one whose keyword is in the line, or null.
const Module* module_named_by(std::string_view line);

/// Blocks are told by their keywords, as FRR pays no heed to indentation.
Statements parse_statements(std::string_view text);

} // namespace netdryrun::platform::frr

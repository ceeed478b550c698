#pragma once

#include "netdryrun/input/problems.hpp"

/// What yaml-cpp gets wrong or leaves unsaid, and so is read off the raw text.
namespace netdryrun::input {

/// The parser needs seconds and gigabytes to get through an oversized file, so this counts punctuation
/// first. It refuses only what the exact count, made while parsing, would refuse too.
void refuse_oversized(std::string_view text, Problems& problems);

// The refusals that it shares with the exact count that follows.
std::string nested_too_deep();
std::string too_many_values();
std::string too_many_entries();

/// Whether the quoted scalar at `start` takes in lines that are not its own. yaml-cpp lets an unclosed quote
/// run to the next quote or the end of the file, although YAML wants continuation lines indented.
bool quote_runs_away(std::string_view text, std::size_t start);

/// The usual cause of a syntax error on that line, which the parser's own message does not name.
std::string likely_cause(std::string_view text, int line_number);

/// An end marker and comments after the document are no second document.
void drop_empty_last_document(std::string& text);

} // namespace netdryrun::input

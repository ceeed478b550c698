#pragma once

#include "netdryrun/platform/command.hpp"

/// BIRD's client. Old releases of it exit with 0 after any error, and new ones with 1 for a prefix that is
/// merely absent, so only what it prints counts.
namespace netdryrun::platform::bird {

Command birdc(const std::string& line);

/// Whether this is the "BIRD 2.0.12 ready." that begins every answer.
bool is_greeting(std::string_view line);

/// The lines that follow the greeting. Throws Unready if BIRD was not reached, or the answer is cut short.
std::vector<std::string_view> answer_in(const Outcome& outcome);

/// A protocol's or a table's name, as a command needs it. Throws Unready if BIRD can have no such name.
std::string symbol(std::string_view name);

/// Has BIRD read its configuration without taking it, which also tells the file's name.
Command check_configuration();

/// The file that BIRD was started with, from the answer to that. Throws Unready.
std::string configured_file(const Outcome& check);

} // namespace netdryrun::platform::bird

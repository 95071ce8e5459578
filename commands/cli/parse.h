#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "commands/cli/invocation.h"

// From the command line to an Invocation. Bad usage throws InputError.
namespace ksched::commands {

// The command line after the program's name.
using Words = std::vector<std::string>;

Invocation parse(const Words& words, Stream out, Stream err);

// The steps of parse(), which completion takes on a line that is not finished.

struct CommandLine {
  const Command* command = &program();  // may be a group
  bool wantsHelp = false;
  Words rest;  // the words that do not name the command
};
CommandLine findCommand(const Words& words);

// Fills in the flags and arguments of `invocation.command`.
void takeFlags(Words words, Invocation& invocation);

// The flag that `word` is, if the next word is its value. Flags may come before the command's name, so a group has
// those of all its commands.
const Flag* flagAwaitingValue(const Command& command, std::string_view word);

}  // namespace ksched::commands

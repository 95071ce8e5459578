#pragma once

#include <string>
#include <utility>
#include <vector>

#include "commands/cli/command.h"
#include "page/page.h"

namespace ksched::commands {

// "kschedctl explain pod".
std::string fullName(const Command& command);

// "kschedctl explain pod [NAME] [flags]".
std::string usageOf(const Command& command);

// "-f, --filename PATH".
std::string synopsisOf(const Flag& flag);

// With whether it is repeatable, and its default.
std::string helpOf(const Flag& flag);

// For a group, the first example of each of its commands.
std::vector<Example> examplesOf(const Command& command);

std::vector<std::pair<Exit, std::string_view>> exitStatusesOf(const Command& command);

void printHelp(Page& page, const Command& command);

}  // namespace ksched::commands

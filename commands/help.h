#pragma once

#include <string>

#include "commands/command.h"
#include "render/page.h"

namespace ksched::commands {

// "kschedctl explain pod". A null command is the program itself, here and below.
std::string fullName(const Command* command);

// "kschedctl explain pod [NAME] [flags]".
std::string usageOf(const Command* command);

// "-f, --filename PATH".
std::string synopsisOf(const Flag& flag);

void printHelp(render::Page& page, const Command* command);

}  // namespace ksched::commands

#pragma once

#include "commands/command.h"

// Each is defined in the file of its name, and listed in commands.cpp.
namespace ksched::commands {

Command explainVPodCommand();
Command explainPodCommand();
Command scheduleCommand();
Command replayCommand();
Command versionCommand();

}  // namespace ksched::commands

#pragma once

#include "commands/cli/command.h"

// Each is defined in the file of its name, and listed in commands.cpp.
namespace ksched::commands {

Command explainPodCommand();
Command explainNodeCommand();
Command explainPodGroupCommand();
Command explainVPodCommand();
Command scheduleCommand();
Command capacityCommand();
Command nodesCommand();
Command rehearseCommand();
Command replayCommand();
Command diffDiagnosisCommand();
Command diffPluginsCommand();
Command diffPodGroupCommand();
Command diffVPodCommand();
Command diffAdmissionCommand();
Command diffOutcomeCommand();
Command verifyCommand();
Command testCommand();
Command snapshotCommand();
Command completionCommand();
Command versionCommand();
Command completeCommand();
Command definitionsCommand();

}  // namespace ksched::commands

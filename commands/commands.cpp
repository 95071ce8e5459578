#include "commands/commands.h"

namespace ksched::commands {

const std::vector<Command>& allCommands() {
  // clang-format off
  static const std::vector<Command> commands = {
      {.name = "explain", .summary = "Say why a pod, a gang or a vpod is not scheduled, and what would fix it"},
      explainPodCommand(),
      explainPodGroupCommand(),
      explainVPodCommand(),
      scheduleCommand(),
      replayCommand(),
      {.name = "diff", .summary = "Compare what is expected, or the cluster as it is, with what is computed or stored"},
      diffDiagnosisCommand(),
      diffPluginsCommand(),
      diffPodGroupCommand(),
      diffVPodCommand(),
      diffOutcomeCommand(),
      verifyCommand(),
      testCommand(),
      snapshotCommand(),
      versionCommand(),
  };
  // clang-format on
  return commands;
}

std::string_view lastWord(const Command& command) { return command.name.substr(command.name.rfind(' ') + 1); }

std::vector<const Command*> subcommandsOf(std::string_view group) {
  std::vector<const Command*> found;
  for (const Command& command : allCommands()) {
    const std::size_t space = command.name.rfind(' ');
    if (command.name.substr(0, space == std::string_view::npos ? 0 : space) == group) found.push_back(&command);
  }
  return found;
}

}  // namespace ksched::commands

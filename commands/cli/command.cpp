#include "commands/cli/command.h"

namespace ksched::commands {

std::vector<const Command*> subcommandsOf(const Command& group) {
  std::vector<const Command*> found;
  for (const Command& command : allCommands()) {
    const std::size_t space = command.name.rfind(' ');
    const std::string_view parent = command.name.substr(0, space == std::string_view::npos ? 0 : space);
    if (parent == group.name && !command.isHidden) found.push_back(&command);
  }
  return found;
}

const Command& orItsDefault(const Command& command) {
  const Command* chosen = &command;
  for (const Command* inner : subcommandsOf(command)) {
    if (inner->isDefault) chosen = inner;
  }
  return *chosen;
}

}  // namespace ksched::commands

#include "evidence/shell.h"

#include "base/text.h"

namespace ksched {

std::string kubectlLine(const Command& arguments) {
  std::string line = "kubectl";
  for (const std::string& argument : arguments) line += concat(' ', shellWord(argument));
  return line;
}

}  // namespace ksched

#include "analysis/shell.h"

#include "base/text.h"

namespace ksched::analysis {

std::string shellWord(std::string_view word) {
  constexpr std::string_view kSafe = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_@%+=:,./-";
  if (!word.empty() && word.find_first_not_of(kSafe) == std::string_view::npos) return std::string(word);
  return concat('\'', join(split(word, "'"), R"('\'')"), '\'');
}

std::string kubectlLine(const Command& arguments) {
  std::string line = "kubectl";
  for (const std::string& argument : arguments) line += concat(' ', shellWord(argument));
  return line;
}

}  // namespace ksched::analysis

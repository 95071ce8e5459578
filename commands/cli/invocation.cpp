#include "commands/cli/invocation.h"

#include <ostream>

#include "base/input_error.h"
#include "base/lists.h"
#include "base/text.h"
#include "commands/cli/help.h"

namespace ksched::commands {

void Stream::write(std::string_view data) const { *bytes << data; }

std::string Invocation::value(const Flag& flag) const {
  return has(flag) ? given.at(flag.name).back() : std::string(flag.fallback);
}

std::vector<std::string> Invocation::values(const Flag& flag) const {
  return has(flag) ? given.at(flag.name) : std::vector<std::string>{};
}

std::int64_t Invocation::number(const Flag& flag) const { return parseInteger(value(flag)).value_or(0); }

void Invocation::allowOneOf(const Flags& flags) const {
  std::vector<std::string_view> found;
  for (const Flag& flag : flags) {
    if (has(flag)) found.push_back(flag.name);
  }
  if (found.size() > 1) throw InputError(concat("--", found[0], " and --", found[1], " cannot be used together"));
}

void Invocation::warn(const Warning& warning) const {
  if (contains(warned, warning)) return;
  warned.push_back(warning);
  // Not wrapped: it may end in a command to paste.
  err.page().line(Text("warning: ", Style::Caution) + warning.message);
}

Exit run(const Invocation& invocation) {
  const Command& command = *invocation.command;
  if (!invocation.wantsHelp && !command.isGroup()) return command.run(invocation);
  // A script that stops short of a command must not pass.
  Page page = (invocation.wantsHelp ? invocation.out : invocation.err).prosePage();
  printHelp(page, command);
  return invocation.wantsHelp ? Exit::Done : Exit::Trouble;
}

}  // namespace ksched::commands

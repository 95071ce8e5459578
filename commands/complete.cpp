#include <algorithm>

#include "base/text.h"
#include "commands/commands.h"
#include "commands/completion/cursor.h"

namespace ksched::commands {
namespace {

constexpr Flag kWordsAfter{.name = "after",
                           .value = Value::Number,
                           .valueName = "N",
                           .help = "The cursor's word is not the last: this many follow it"};

// A line for each candidate, with a tab before what it is, and then ":" and the directive.
Exit runComplete(const Invocation& invocation) {
  const Words& words = invocation.arguments;
  const auto cursor = words.end() - 1 - std::min<std::int64_t>(invocation.number(kWordsAfter), std::ssize(words) - 1);
  const Candidates found = candidatesAt({{words.begin(), cursor}, *cursor, {cursor + 1, words.end()}}, invocation);
  std::string lines;
  for (const auto& [word, about] : found.words) lines += concat(word, about.empty() ? "" : "\t", about, '\n');
  invocation.out.write(concat(lines, ':', static_cast<int>(found.directive), '\n'));
  return Exit::Done;
}

}  // namespace

Command completeCommand() {
  return {.name = "__complete",
          .isHidden = true,
          .summary = "Tell the scripts of completions/ what may stand at the cursor",
          .argument = {.name = "WORD", .required = true, .repeatable = true, .help = "The line's words, after --"},
          .flags = {kWordsAfter},
          .run = runComplete};
}

}  // namespace ksched::commands

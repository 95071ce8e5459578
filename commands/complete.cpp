#include <algorithm>
#include <map>

#include "base/input_error.h"
#include "commands/cli/parse.h"
#include "commands/commands.h"
#include "commands/completion/candidates.h"

namespace ksched::commands {
namespace {

constexpr Flag kWordsAfter{.name = "after",
                           .value = Value::Number,
                           .valueName = "N",
                           .help = "The cursor's word is not the last: this many follow it"};

// A command line, cut at the word that the cursor is in.
struct CutLine {
  Words before;
  std::string typed;
  Words after;
};

// The flags and arguments of the other words. Until the command is named, they are read as those of `schedule`.
Invocation otherWords(const CutLine& cut, const Invocation& own) {
  Words words = cut.before;
  words.insert(words.end(), cut.after.begin(), cut.after.end());
  CommandLine line = findCommand(words);
  if (!line.rest.empty() && flagAwaitingValue(line.command, line.rest.back()) != nullptr) line.rest.pop_back();
  if (line.command == nullptr || line.command->run == nullptr) line.command = findCommand({"schedule"}).command;
  Invocation invocation{.command = line.command, .out = own.out, .err = own.err};
  try {
    takeFlags(line.rest, invocation);
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): the flags that were read before the mistake still help
  }
  return invocation;
}

Candidates withPrefix(std::string_view prefix, Candidates found) {
  for (Candidate& candidate : found.words) candidate.word.insert(0, prefix);
  return found;
}

Candidates flagCandidates(const Command* command) {
  Candidates found{{{"--help", "Print the flags and some examples"}}};
  if (defaultOf(command) != nullptr) command = defaultOf(command);
  for (const Flag& flag : command != nullptr ? command->flags : Flags{}) {
    found.words.push_back({concat("--", flag.name), std::string(flag.help.substr(0, flag.help.find(". ")))});
  }
  return found;
}

Candidates commandCandidates(const Command* group) {
  Candidates found;
  for (const Command* command : subcommandsOf(group != nullptr ? group->name : "")) {
    found.words.push_back({std::string(lastWord(*command)), std::string(command->summary)});
  }
  return found;
}

// Leaves in `cut.typed` the text that a candidate stands for: of `--flag=value`, only the value.
Candidates candidatesAt(CutLine& cut, const Invocation& own) {
  const CommandLine line = findCommand(cut.before);
  const auto valuesOf = [&](const auto& place, std::string_view typed) {
    return valueCandidates(place.value, place.choices, typed, own.keep(otherWords(cut, own)));
  };
  if (const Flag* flag = cut.before.empty() ? nullptr : flagAwaitingValue(line.command, cut.before.back())) {
    cut.before.pop_back();
    return valuesOf(*flag, cut.typed);
  }
  const std::string word = cut.typed;
  if (word.starts_with('-')) {
    const std::size_t equals = word.find('=');
    if (const Flag* flag = flagAwaitingValue(line.command, word.substr(0, equals));
        flag != nullptr && equals < word.size()) {
      cut.typed = word.substr(equals + 1);
      return valuesOf(*flag, cut.typed);
    }
    const Flag* joined = flagAwaitingValue(line.command, word.substr(0, 2));
    return joined != nullptr ? withPrefix(word.substr(0, 2), valuesOf(*joined, word.substr(2)))
                             : flagCandidates(line.command);
  }
  if (line.command != nullptr && line.command->run != nullptr) {
    const Argument& argument = line.command->argument;
    const bool hasRoom = argument.repeatable || otherWords({cut.before}, own).arguments.empty();
    return !argument.name.empty() && hasRoom ? valuesOf(argument, word) : Candidates{};
  }
  const std::size_t slash = word.find('/');
  if (slash == std::string::npos) return commandCandidates(line.command);
  cut.before.push_back(word.substr(0, slash));
  const Command* kind = findCommand(cut.before).command;
  return kind != nullptr ? withPrefix(word.substr(0, slash + 1), valuesOf(kind->argument, word.substr(slash + 1)))
                         : Candidates{};
}

// A line for each candidate, with a tab before what it is, and then ":" and the directive.
Exit runComplete(const Invocation& invocation) {
  const Words& words = invocation.arguments;
  const auto cursor = words.end() - 1 - std::min(invocation.number(kWordsAfter), std::ssize(words) - 1);
  CutLine cut{{words.begin(), cursor}, *cursor, {cursor + 1, words.end()}};
  Candidates found;
  try {
    found = candidatesAt(cut, invocation);
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): a prompt is no place for an error
  }
  std::map<std::string_view, std::string_view> offered;
  for (const auto& [word, about] : found.words) {
    if (word.starts_with(cut.typed) && word == render::printable(word)) offered.emplace(word, about);
  }
  std::string lines;
  for (const auto& [word, about] : offered)
    lines += concat(word, about.empty() ? "" : "\t", render::printable(about), '\n');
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

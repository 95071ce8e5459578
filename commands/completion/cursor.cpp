#include "commands/completion/cursor.h"

#include <map>

#include "base/input_error.h"

namespace ksched::commands {
namespace {

// The flags and arguments of the other words. Until the command is named, they are read as those of `schedule`.
Invocation otherWords(const CutLine& cut, const Invocation& own) {
  Words words = cut.before;
  words.insert(words.end(), cut.after.begin(), cut.after.end());
  CommandLine line = findCommand(words);
  if (!line.rest.empty() && flagAwaitingValue(*line.command, line.rest.back()) != nullptr) line.rest.pop_back();
  if (line.command->isGroup()) line.command = findCommand({"schedule"}).command;
  Invocation invocation{.command = line.command, .out = own.out, .err = own.err};
  try {
    takeFlags(line.rest, invocation);
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): the flags that were read before the mistake still help
  }
  return invocation;
}

// `taker` is a Flag or an Argument. The value starts at `start` in the typed word.
template <class Taker>
Candidates candidatesFor(const Taker& taker, const CutLine& cut, const Invocation& own, std::size_t start = 0) {
  const std::string_view typed = cut.typed;
  return withPrefix(typed.substr(0, start),
                    valueCandidates(taker.value, taker.choices, typed.substr(start), own.keep(otherWords(cut, own))));
}

Candidates flagCandidates(const Command& command) {
  Candidates found{{{"--help", "Print the flags and some examples"}}};
  for (const Flag& flag : orItsDefault(command).flags) {
    found.words.push_back({concat("--", flag.name), std::string(flag.help.substr(0, flag.help.find(". ")))});
  }
  return found;
}

// For `--flag`, `--flag=value` and `-nvalue`. Of the second, it leaves only the value in `cut.typed`.
Candidates candidatesInFlag(const Command& command, CutLine& cut, const Invocation& own) {
  if (const std::size_t equals = cut.typed.find('='); equals != std::string::npos) {
    if (const Flag* flag = flagAwaitingValue(command, cut.typed.substr(0, equals))) {
      cut.typed.erase(0, equals + 1);
      return candidatesFor(*flag, cut, own);
    }
  }
  const std::string letter = cut.typed.substr(0, 2);
  const Flag* flag = flagAwaitingValue(command, letter);
  return flag != nullptr ? candidatesFor(*flag, cut, own, letter.size()) : flagCandidates(command);
}

Candidates argumentCandidates(const Argument& argument, const CutLine& cut, const Invocation& own) {
  const bool hasRoom = argument.repeatable || otherWords({cut.before}, own).arguments.empty();
  return !argument.name.empty() && hasRoom ? candidatesFor(argument, cut, own) : Candidates{};
}

// A command's name, or with it its argument, as in `pod/NAME`.
Candidates candidatesBelow(const Command& group, CutLine& cut, const Invocation& own) {
  if (const std::size_t slash = cut.typed.find('/'); slash != std::string::npos) {
    cut.before.push_back(cut.typed.substr(0, slash));
    return candidatesFor(findCommand(cut.before).command->argument, cut, own, slash + 1);
  }
  Candidates found;
  for (const Command* command : subcommandsOf(group)) {
    found.words.push_back({std::string(command->lastWord()), std::string(command->summary)});
  }
  return found;
}

Candidates allCandidatesAt(CutLine& cut, const Invocation& own) {
  const Command& command = *findCommand(cut.before).command;
  if (const Flag* flag = cut.before.empty() ? nullptr : flagAwaitingValue(command, cut.before.back())) {
    cut.before.pop_back();
    return candidatesFor(*flag, cut, own);
  }
  if (cut.typed.starts_with('-')) return candidatesInFlag(command, cut, own);
  return command.isGroup() ? candidatesBelow(command, cut, own) : argumentCandidates(command.argument, cut, own);
}

}  // namespace

Candidates candidatesAt(CutLine line, const Invocation& own) {
  Candidates all;
  try {
    all = allCandidatesAt(line, own);
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): a prompt is no place for an error
  }
  std::map<std::string_view, std::string_view> offered;
  for (const auto& [word, about] : all.words) {
    if (word.starts_with(line.typed) && word == printable(word)) offered.emplace(word, about);
  }
  Candidates found{.directive = all.directive};
  for (const auto& [word, about] : offered) found.words.push_back({std::string(word), printable(about)});
  return found;
}

}  // namespace ksched::commands

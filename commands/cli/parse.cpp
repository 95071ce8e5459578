#include "commands/cli/parse.h"

#include <CLI/CLI.hpp>
#include <algorithm>

#include "analysis/names/pod_names.h"
#include "base/input_error.h"
#include "base/lists.h"
#include "base/phrases.h"
#include "base/text.h"
#include "base/time.h"
#include "commands/cli/help.h"

namespace ksched::commands {
namespace {

InputError usageError(const Command& command, const std::string& message) {
  return InputError(concat(message, message.ends_with('?') ? "" : ".", " See '", fullName(command), " --help'."));
}

bool looksLikeFlag(std::string_view word) { return word.size() > 1 && word[0] == '-'; }

const Command* subcommandNamed(const Command& group, std::string_view word) {
  for (const Command& command : allCommands()) {
    if (group.isProgram() && command.isHidden && command.name == word) return &command;
  }
  for (const Command* command : subcommandsOf(group)) {
    if (command->lastWord() == word || contains(command->aliases, word)) return command;
  }
  return nullptr;
}

InputError unknownCommand(const Command& group, const std::string& word) {
  Words known;
  for (const Command* command : subcommandsOf(group)) known.emplace_back(command->lastWord());
  std::string hint = didYouMean(nearSpellings(word, known));
  if (hint.empty()) hint = concat("; the commands are ", join(known, ", "));
  return usageError(group, concat("unknown command ", goQuoted(word), hint));
}

// Takes a word that is no flag. Below a group it names a command, and `pod/NAME` an argument too.
void takeWord(const std::string& word, CommandLine& line) {
  const Command& current = *line.command;
  if (!current.isGroup()) return line.rest.push_back(word);
  const std::size_t slash = word.find('/');
  const bool hasSlash = slash != std::string::npos;
  if (const Command* named = subcommandNamed(current, word.substr(0, slash))) {
    line.command = named;
    if (hasSlash) line.rest.push_back(word.substr(slash + 1));
    return;
  }
  const Command& fallback = orItsDefault(current);
  if (fallback.isGroup() || !(hasSlash || analysis::namesAKindToExplain(word))) throw unknownCommand(current, word);
  line.command = &fallback;
  line.rest.push_back(word);
}

void checkValue(const Command& command, std::string_view name, Value kind, std::string_view choices,
                std::string_view value) {
  const auto refuse = [&](const std::string& cause) {
    throw usageError(command, concat(name, ": ", goQuoted(value), ' ', cause));
  };
  const std::vector<std::string_view> allowed = split(choices, "|");
  if (kind == Value::Choice && !contains(allowed, value)) {
    refuse(concat("is not one of ", join(allowed, ", ")));
  }
  if (kind == Value::Number && parseInteger(value).value_or(-1) < 0) refuse("is not a whole number of 0 or more");
  if (kind == Value::Duration && !parseDuration(value)) refuse("is not a duration such as 90s or 5m");
  // An unset shell variable must not turn into a default.
  if (value.empty() && (kind == Value::File || kind == Value::Folder)) refuse("is not a path");
}

Words checkedValues(const Command& command, const Flag& flag, const Words& typed) {
  const bool isList = flag.value == Value::Choices;
  Words values;
  for (const std::string& text : typed) {
    for (const std::string_view value : isList ? split(text, ",") : std::vector<std::string_view>{text}) {
      checkValue(command, concat("--", flag.name), isList ? Value::Choice : flag.value, flag.choices, value);
      values.emplace_back(value);
    }
  }
  if (!flag.repeatable && !isList) values.erase(values.begin(), values.end() - 1);
  return values;
}

void takeArguments(const Command& command, const Words& words, Invocation& invocation) {
  Words flagNames;
  for (const Flag& flag : command.flags) flagNames.push_back(concat("--", flag.name));
  const Argument& argument = command.argument;
  bool flagsEnded = false;
  for (const std::string& word : words) {
    if (word == "--" && !flagsEnded) {
      flagsEnded = true;
      continue;
    }
    if (looksLikeFlag(word) && !flagsEnded) {
      const std::string name = word.substr(0, word.find('='));
      throw usageError(command, concat("unknown flag ", name, didYouMean(nearSpellings(name, flagNames))));
    }
    if (argument.name.empty() || (!argument.repeatable && !invocation.arguments.empty())) {
      throw usageError(command, concat("unexpected argument ", goQuoted(word)));
    }
    checkValue(command, argument.name, argument.value, argument.choices, word);
    invocation.arguments.push_back(word);
  }
}

}  // namespace

const Flag* flagAwaitingValue(const Command& command, std::string_view word) {
  for (const Flag& flag : command.flags) {
    const bool named = word == concat("--", flag.name) || word == concat('-', flag.letter);
    if (named && flag.value != Value::None) return &flag;
  }
  for (const Command* inner : subcommandsOf(command)) {
    if (const Flag* flag = flagAwaitingValue(*inner, word)) return flag;
  }
  return nullptr;
}

CommandLine findCommand(const Words& words) {
  CommandLine line;
  for (auto at = words.begin(); at != words.end(); ++at) {
    const std::string& word = *at;
    const std::size_t equals = word.find('=');
    if (word == "--") {
      line.rest.insert(line.rest.end(), at, words.end());
      break;
    }
    if (word == "-h" || word == "--help" || (word == "help" && line.command->isProgram())) {
      line.wantsHelp = true;
    } else if (word == "--version" && line.command->isProgram()) {
      takeWord("version", line);
    } else if (!looksLikeFlag(word)) {
      takeWord(word, line);
    } else if (flagAwaitingValue(program(), word.substr(0, equals)) == nullptr) {
      line.rest.push_back(word);
    } else if (equals != std::string::npos) {
      // kubectl reads -o=json as -o json, and --namespace= as an empty value.
      line.rest.insert(line.rest.end(), {word.substr(0, equals), word.substr(equals + 1)});
    } else {
      line.rest.push_back(word);
      if (at + 1 != words.end()) line.rest.push_back(*++at);
    }
  }
  return line;
}

void takeFlags(Words words, Invocation& invocation) {
  const Command& command = *invocation.command;
  CLI::App app;
  app.set_help_flag();
  app.allow_extras();
  std::vector<CLI::Option*> options;
  for (const Flag& flag : command.flags) {
    const std::string names = concat("--", flag.name, flag.letter != 0 ? concat(",-", flag.letter) : "");
    options.push_back(flag.value == Value::None ? app.add_flag(names) : app.add_option(names)->take_all());
  }
  try {
    std::reverse(words.begin(), words.end());
    app.parse(words);
    for (std::size_t i = 0; i < options.size(); ++i) {
      const Flag& flag = command.flags[i];
      if (options[i]->empty()) continue;
      if (flag.value != Value::None) {
        invocation.given[flag.name] = checkedValues(command, flag, options[i]->results());
      } else if (options[i]->take_last()->as<bool>()) {
        invocation.given[flag.name] = {"true"};
      }
    }
  } catch (const CLI::ArgumentMismatch& error) {
    const std::string_view message = error.what();
    throw usageError(command, concat(message.substr(0, message.find(':')), " needs a value"));
  } catch (const CLI::ParseError& error) {
    throw usageError(command, error.what());
  }
  takeArguments(command, app.remaining(), invocation);
}

Invocation parse(const Words& words, Stream out, Stream err) {
  auto [command, wantsHelp, rest] = findCommand(words);
  if (!wantsHelp) command = &orItsDefault(*command);
  Invocation invocation{.command = command, .wantsHelp = wantsHelp, .out = std::move(out), .err = std::move(err)};
  if (wantsHelp || command->isGroup()) return invocation;
  takeFlags(std::move(rest), invocation);
  if (command->argument.required && invocation.arguments.empty()) {
    throw usageError(*command, concat(command->argument.name, " is required"));
  }
  return invocation;
}

}  // namespace ksched::commands

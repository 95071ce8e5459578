#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

// Commands and flags are data. Parsing, --help, completion and the manual all come from it.
namespace ksched::commands {

// As diff(1).
enum class Exit : std::uint8_t { Done = 0, Difference = 1, Trouble = 2 };

// What a flag or an argument takes: how it is checked, and what completes it.
enum class Value : std::uint8_t {
  None,  // a switch
  Text,
  Number,  // a whole number, not negative
  Duration,
  Choice,
  Choices,  // several, with commas between
  File,
  Folder,
  KubeVersion,
  FeatureGates,
  Namespace,
  Node,
  Nodes,         // several, with commas between
  CountedNodes,  // COUNT:NODES
  Pod,
  PodGroup,
  VPod,
};

struct Flag {
  std::string_view name;  // without the dashes
  char letter = 0;
  Value value = Value::None;
  std::string_view valueName;  // "FILE"; the choices stand in for it
  std::string_view choices;    // "text|json"
  std::string_view fallback;   // the default
  bool repeatable = false;     // otherwise the last one counts
  std::string_view help;
  bool asInKubectl = false;  // so --help only names it
};
using Flags = std::vector<Flag>;

inline Flags operator+(Flags flags, const Flags& more) {
  flags.insert(flags.end(), more.begin(), more.end());
  return flags;
}

struct Argument {
  std::string_view name;  // "NAME"; empty if the command takes none
  Value value = Value::Text;
  std::string_view choices;
  bool required = false;
  bool repeatable = false;
  std::string_view help;
};

struct Example {
  std::string_view purpose;
  std::string_view line;
};

struct Invocation;

struct Command {
  std::string_view name;                  // "schedule", "explain pod"
  std::vector<std::string_view> aliases;  // of the last word; `pod/NAME` is read as `pod NAME`
  bool isDefault = false;                 // in its group: runs for `explain` alone, and for `explain deploy/web`
  bool isHidden = false;                  // for our own scripts: no help, manual or completion lists it
  std::string_view summary;               // one line, no full stop
  std::string_view description;           // a newline starts a paragraph
  Argument argument;
  Flags flags;
  std::vector<Example> examples;
  std::string_view exitsWithOne;  // when; empty if it never does
  Exit (*run)(const Invocation&) = nullptr;

  // Such as `diff`: it only holds other commands.
  bool isGroup() const { return run == nullptr; }
  bool isProgram() const { return name.empty(); }
  // "pod", for `explain pod`.
  std::string_view lastWord() const { return name.substr(name.rfind(' ') + 1); }
};

// The group of all commands. Its name is empty.
const Command& program();

// In the order of --help. Like program(), it is defined in commands/commands.cpp.
const std::vector<Command>& allCommands();

// The commands one word below `group`, but for the hidden ones.
std::vector<const Command*> subcommandsOf(const Command& group);

// The command that runs when the line names no more than `command`: itself, unless it is a group with a default.
const Command& orItsDefault(const Command& command);

}  // namespace ksched::commands

#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "commands/cli/invocation.h"

// What Tab offers for the value of a flag or an argument.
namespace ksched::commands {

struct Candidate {
  std::string word;
  std::string about;
};

// What else the shell should do. The numbers are those of kubectl's own completion.
enum class Directive : std::uint8_t { Files = 0, Nothing = 4, NoSpaceAfter = 6, Folders = 16 };

struct Candidates {
  std::vector<Candidate> words;  // they need not start with what is typed
  Directive directive = Directive::Nothing;
};

Candidates withPrefix(std::string_view prefix, Candidates found);

// `line` holds the other words' flags. Throws InputError if the snapshot that they name is needed and bad.
Candidates valueCandidates(Value value, std::string_view choices, std::string_view typed, const Invocation& line);

}  // namespace ksched::commands

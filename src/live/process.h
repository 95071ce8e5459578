#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace ksched::live {

// Whether a program keeps our standard input and error where they are terminals, so that it can ask for a login.
enum class Terminal : std::uint8_t { Withheld, Shared };

struct Finished {
  bool succeeded = false;
  std::string out;
  std::string err;
};

// Runs a program from PATH with no shell between, and `setting`, a NAME=VALUE, after our own environment.
// Throws std::system_error if it cannot start.
Finished runProgram(std::vector<std::string> arguments, std::string setting, Terminal terminal);

}  // namespace ksched::live

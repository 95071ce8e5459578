#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

#include "base/symbol.h"
#include "base/text.h"

namespace ksched {

// Where something was read.
struct Origin {
  Symbol file;
  std::uint32_t line = 0;  // from 1; 0 if unknown

  // "dump.json:8812: ", or nothing if there is no file.
  std::string prefix() const {
    if (file.empty()) return "";
    return line == 0 ? concat(file, ": ") : concat(file, ':', line, ": ");
  }
};

// Bad input or usage. `main` prints it and exits with 2.
class InputError : public std::runtime_error {
 public:
  explicit InputError(const std::string& message) : std::runtime_error(message) {}
  InputError(const Origin& origin, const std::string& message) : std::runtime_error(origin.prefix() + message) {}
};

}  // namespace ksched

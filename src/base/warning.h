#pragma once

#include <string>
#include <vector>

namespace ksched {

// Something that we assumed, lack or do not model.
struct Warning {
  std::string code;  // stable, for scripts: MissingKind, NotModelled, ...
  std::string message;

  bool operator==(const Warning&) const = default;
};

using Warnings = std::vector<Warning>;

}  // namespace ksched

#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/shared.h"
#include "base/symbol.h"
#include "base/text.h"

namespace ksched {

enum class Code : std::uint8_t { Success, Error, Unschedulable, UnschedulableAndUnresolvable, Wait };
constexpr std::array<std::string_view, 5> namesOf(Code) {
  return {"Success", "Error", "Unschedulable", "UnschedulableAndUnresolvable", "Wait"};
}

// A plugin's answer in words.
struct Status {
  Code code = Code::Success;
  SharedList<std::string> reasons;
  Symbol plugin;  // the framework fills it in

  Status() = default;
  Status(Code code, std::string reason) : code(code), reasons(std::vector{std::move(reason)}) {}
  explicit Status(Code code) : code(code) {}

  bool ok() const { return code == Code::Success; }
  bool rejected() const { return code == Code::Unschedulable || code == Code::UnschedulableAndUnresolvable; }
  std::string message() const { return join(reasons, ", "); }
  bool operator==(const Status&) const = default;
};

}  // namespace ksched

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "api/devices.h"

namespace ksched::cel {

struct Expression;  // cel/expression.h

// What a selector says of one device.
struct Answer {
  enum class Kind : std::uint8_t { No, Yes, Error, NotModelled };

  Kind kind = Kind::No;
  std::string text;  // the real error, or what we do not model

  // The key, if the error is that the device lacks one.
  std::optional<std::string_view> missingKey() const;
};

// A device selector in the Common Expression Language. Any text is safe to compile: what lies outside our subset, or
// past its bounds on length, nesting and cost, answers NotModelled.
class Selector {
 public:
  explicit Selector(std::string_view source);

  Answer evaluate(Symbol driver, const api::Device& device) const;

 private:
  std::shared_ptr<const Expression> root_;  // null if it did not compile
  std::string obstacle_;
};

}  // namespace ksched::cel

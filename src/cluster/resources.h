#pragma once

#include <cstdint>

#include "api/resource_list.h"

namespace ksched {

// Amounts as the scheduler compares them: millicores for cpu, whole units for the rest.
struct Resources {
  std::int64_t cpu = 0;
  std::int64_t memory = 0;
  std::int64_t ephemeralStorage = 0;
  std::int64_t pods = 0;
  api::SymbolMap<std::int64_t> scalars;

  Resources() = default;
  explicit Resources(const api::ResourceList& list);

  std::int64_t get(Symbol resource) const;
  // Adds `other` (sign 1) or takes it away (-1). Sums wrap, as Go's do.
  void add(const Resources& other, int sign);
};

constexpr std::int64_t kMebibyte = 1 << 20;

std::int64_t amountOf(Symbol resource, const api::Quantity& quantity);
// The reverse, in the format that people use for that resource.
api::Quantity quantityOf(Symbol resource, std::int64_t amount);

// Go's integer arithmetic, which wraps where C++'s is undefined.
inline std::int64_t wrappingAdd(std::int64_t a, std::int64_t b) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(a) + static_cast<std::uint64_t>(b));
}
inline std::int64_t wrappingSubtract(std::int64_t a, std::int64_t b) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(a) - static_cast<std::uint64_t>(b));
}
inline std::int64_t wrappingMultiply(std::int64_t a, std::int64_t b) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(a) * static_cast<std::uint64_t>(b));
}

}  // namespace ksched

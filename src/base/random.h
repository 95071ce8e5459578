#pragma once

#include <cstddef>
#include <cstdint>

#include "base/hash.h"

namespace ksched {

// The same seed gives the same numbers with every standard library, which <random>'s distributions do not.
class Random {
 public:
  explicit Random(std::uint64_t seed) : seed_(seed) {}

  std::uint64_t next() { return mix(seed_, ++drawn_); }
  std::size_t below(std::size_t bound) { return next() % bound; }

 private:
  std::uint64_t seed_;
  std::uint64_t drawn_ = 0;
};

}  // namespace ksched

#pragma once

#include <cstdint>

namespace ksched::api {

// 2, or "25%".
struct CountOrPercent {
  std::int32_t value = 0;
  bool percent = false;

  std::int64_t of(std::int64_t total, bool roundUp) const {
    return percent ? (total * value + (roundUp ? 99 : 0)) / 100 : value;
  }
  bool operator==(const CountOrPercent&) const = default;
};

}  // namespace ksched::api

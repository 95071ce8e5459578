#pragma once

#include <cstdint>
#include <vector>

#include "api/plugin_args.h"

namespace ksched::plugins {

// The score, from 0 to 100, on the broken line through the points. There is at least one.
inline std::int64_t scoreAt(const std::vector<api::ShapePoint>& shape, std::int64_t utilization) {
  const auto scoreOf = [](const api::ShapePoint& point) { return std::int64_t{10} * point.score; };
  for (std::size_t i = 0; i < shape.size(); ++i) {
    if (utilization > shape[i].utilization) continue;
    if (i == 0) return scoreOf(shape[0]);
    const api::ShapePoint& from = shape[i - 1];
    const std::int64_t rise = scoreOf(shape[i]) - scoreOf(from);
    return scoreOf(from) + rise * (utilization - from.utilization) / (shape[i].utilization - from.utilization);
  }
  return scoreOf(shape.back());
}

}  // namespace ksched::plugins

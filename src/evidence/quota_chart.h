#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/symbol.h"
#include "evidence/evidence.h"

namespace ksched {

struct QuotaBar {
  std::string name;
  std::int64_t amount = 0;  // as in Resources
  std::string remark;
};

// Amounts of one resource that a queue has, uses or may use: "cpu of queue ml".
Chart quotaChart(Symbol resource, std::string_view of, const std::vector<QuotaBar>& bars);

}  // namespace ksched

#include "evidence/quota_chart.h"

#include <algorithm>

#include "api/resource_list.h"
#include "api/well_known.h"
#include "base/text.h"
#include "cluster/resources.h"

namespace ksched {

Chart quotaChart(Symbol resource, std::string_view of, const std::vector<QuotaBar>& bars) {
  // The largest unit that shows each amount as a whole number.
  using Unit = std::pair<std::int64_t, std::string_view>;
  const std::vector<Unit> units = resource == api::kCpu ? std::vector<Unit>{{1000, ""}, {1, ", in millicores"}}
                                  : api::isInBytes(resource)
                                      ? std::vector<Unit>{{1024 * kMebibyte, ", in Gi"}, {kMebibyte, ", in Mi"}}
                                      : std::vector<Unit>{{1, ""}};
  const Unit unit = *std::find_if(units.begin(), units.end() - 1, [&](Unit one) {
    return std::ranges::all_of(bars, [&](const QuotaBar& bar) { return bar.amount % one.first == 0; });
  });
  Chart chart{concat(resource, " of ", of, unit.second)};
  for (const QuotaBar& bar : bars) chart.bars.push_back({bar.name, bar.amount / unit.first, bar.remark});
  return chart;
}

}  // namespace ksched

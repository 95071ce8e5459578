#include "plugins/dra/dynamic_resources.h"

#include <algorithm>

#include "framework/cycle.h"
#include "release/behaviour.h"

namespace ksched::plugins {

Prepared DynamicResources::prepareFilter(const Cycle& cycle, Effects& /*effects*/) const {
  if (!cycle.pod.spec.resourceClaims.empty()) cycle.warn("NotModelled", "ResourceClaims are not modelled");
  return {};
}

PostFilterResult DynamicResources::postFilter(Cycle& cycle, const Failure& /*failure*/, Effects& /*effects*/) const {
  if (std::find(cycle.preFiltered.begin(), cycle.preFiltered.end(), this) == cycle.preFiltered.end()) {
    return {.status = {Code::Error, "not found"}};
  }
  if (cycle.release.has(release::Behaviour::IdleDevicePostFilterIsSilent)) return {};
  return {.status = {Code::Unschedulable, "no new claims to deallocate"}};
}

}  // namespace ksched::plugins

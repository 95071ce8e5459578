#include "plugins/core/node_unschedulable.h"

namespace ksched::plugins {

Prepared NodeUnschedulable::prepareFilter(const Cycle& cycle, Effects& /*effects*/) const {
  if (cycle.cluster.cordonedNodes().empty()) return {};
  if (api::toleratesCordon(*cycle.pod.spec.tolerations, cycle.release)) return {};
  return std::make_unique<CordonFilter>(cycle);
}

}  // namespace ksched::plugins

#include "release/default_plugins.h"

#include "release/rule.h"

namespace ksched::release {

std::vector<DefaultPlugin> defaultPluginsOf(Setting& setting) {
  struct Row {
    DefaultPlugin plugin;
    Rule rule = since("1.29");
  };
  static const std::vector<Row> rows{
      {{"SchedulingGates"}, since("1.30")},
      {{"PrioritySort"}},
      {{"NodeName"}, since("1.37")},
      {{"NodeUnschedulable"}},
      {{"NodeName"}, before("1.37")},
      {{"TaintToleration", 3}},
      {{"NodeAffinity", 2}},
      {{"NodePorts"}},
      {{"NodeResourcesFit", 1}},
      {{"VolumeRestrictions"}},
      {{"EBSLimits"}, before("1.31")},
      {{"GCEPDLimits"}, before("1.31")},
      {{"NodeVolumeLimits"}},
      {{"AzureDiskLimits"}, before("1.31")},
      {{"VolumeBinding"}},
      {{"VolumeZone"}},
      {{"PodTopologySpread", 2}},
      {{"InterPodAffinity", 2}},
      {{"DynamicResources"}, before("1.35") & gate("DynamicResourceAllocation")},
      {{"DynamicResources", 2}, since("1.35") & gate("DynamicResourceAllocation")},
      {{"DefaultPreemption"}},
      {{"NodeResourcesBalancedAllocation", 1}},
      {{"ImageLocality", 1}},
      {{"DefaultBinder"}},
      {{"SchedulingGates"}, before("1.30") & gate("PodSchedulingReadiness")},
      {{"NodeDeclaredFeatures"}, gate("NodeDeclaredFeatures")},
      {{"GangScheduling"}, gate("GangScheduling") | (since("1.37") & gate("GenericWorkload"))},
  };
  std::vector<DefaultPlugin> plugins;
  for (const Row& row : rows) {
    if (row.rule.holds(setting)) plugins.push_back(row.plugin);
  }
  return plugins;
}

}  // namespace ksched::release

#include "plugins/registry.h"

#include <algorithm>

#include "plugins/gangs/coscheduling.h"
#include "plugins/gangs/gang_scheduling.h"
#include "plugins/gangs/koordinator.h"
#include "release/behaviour.h"

namespace ksched::plugins {
namespace {

// make<NodePorts>, or make<NodeAffinity, &api::PluginArgs::nodeAffinity>.
template <class PluginType, auto... kArgs>
std::shared_ptr<Plugin> make([[maybe_unused]] const api::PluginArgs& args) {
  return std::make_shared<PluginType>(args.*kArgs...);
}

const std::vector<Entry>& allEntries() {
  using enum Point;
  using enum release::Behaviour;
  static const std::vector<Entry::Extension> filters{{PreFilter}, {Filter}};
  static const std::vector<Entry::Extension> filtersAndScores{{PreFilter}, {Filter}, {PreScore}, {Score}};
  static const std::vector<Entry> entries{
      {"SchedulingGates", nullptr, {{PreEnqueue}}},
      {"PrioritySort", nullptr, {{QueueSort}}},
      {"NodeUnschedulable", nullptr, {{PreFilter, SimpleFiltersHavePreFilter}, {Filter}}},
      {"NodeName", nullptr, {{PreFilter, SimpleFiltersHavePreFilter}, {Filter}}},
      {"TaintToleration", nullptr, {{PreFilter, SimpleFiltersHavePreFilter}, {Filter}, {PreScore}, {Score}}},
      {"NodeAffinity", nullptr, filtersAndScores},
      {"NodePorts", nullptr, filters},
      {"NodeResourcesFit", nullptr, filtersAndScores},
      {"NodeResourcesBalancedAllocation", nullptr, {{PreScore}, {Score}}},
      {"ImageLocality", nullptr, {{Score}}},
      {"PodTopologySpread", nullptr, filtersAndScores},
      {"InterPodAffinity", nullptr, filtersAndScores},
      {"NodeDeclaredFeatures", nullptr, filters, FeatureAndGangPluginsExist},
      {"DefaultPreemption", nullptr, {{PreEnqueue, PreemptionHasPreEnqueue}, {PostFilter}}},
      {"DefaultBinder", make<Plugin>, {{Bind}}},

      // Volumes
      {"VolumeRestrictions", nullptr, filters},
      {"NodeVolumeLimits", nullptr, filters},
      {"EBSLimits", nullptr, filters, InTreeLimitPluginsExist},
      {"GCEPDLimits", nullptr, filters, InTreeLimitPluginsExist},
      {"AzureDiskLimits", nullptr, filters, InTreeLimitPluginsExist},
      {"CinderLimits", nullptr, filters, InTreeLimitPluginsExist},
      {"VolumeBinding",
       nullptr,
       {{PreFilter}, {Filter}, {PreScore, VolumeBindingHasPreScore}, {Score}, {Reserve}, {PreBind}}},
      {"VolumeZone", nullptr, filters},

      // Devices
      {"DynamicResources",
       nullptr,
       {{PreEnqueue},
        {PreFilter},
        {Filter},
        {PostFilter},
        {PreScore, DevicePluginHasPreScore},
        {Score, DevicePluginHasScore},
        {Reserve},
        {PreBind},
        {PostBind, DevicePluginHasPreScore}}},

      // Gangs
      {"GangScheduling",
       make<GangScheduling>,
       {{PreEnqueue}, {Reserve, PodsJoinWorkloads}, {Permit}},
       FeatureAndGangPluginsExist},
      {"Coscheduling",
       make<Coscheduling, &api::PluginArgs::coscheduling>,
       {{QueueSort}, {PreFilter}, {PostFilter}, {Reserve}, {Permit}},
       {},
       GangScheduler::SchedulerPlugins},
      {"Coscheduling",
       make<Koordinator, &api::PluginArgs::coscheduling>,
       {{PreEnqueue}, {PreFilter}, {PostFilter}, {PreScore}, {Score}, {Reserve}, {Permit}, {PreBind}, {PostBind}},
       {},
       GangScheduler::Koordinator},
      {"TopologyPlacementGenerator", nullptr, {}, ConfigHasPlacementPoints},
      {"PodGroupPodsCount", nullptr, {}, ConfigHasPlacementPoints},
  };
  return entries;
}

constexpr auto kKnownOutOfTree = std::to_array<std::string_view>({
    // scheduler-plugins
    "CapacityScheduling",
    "CrossNodePreemption",
    "LoadVariationRiskBalancing",
    "LowRiskOverCommitment",
    "NetworkOverhead",
    "NodeResourceTopologyMatch",
    "NodeResourcesAllocatable",
    "Peaks",
    "PodState",
    "PreemptionToleration",
    "QOSSort",
    "SySched",
    "TargetLoadPacking",
    "TopologicalSort",
    // Koordinator
    "DefaultPreBind",
    "DeviceShare",
    "ElasticQuota",
    "LoadAwareScheduling",
    "NodeNUMAResource",
    "NodeResourcesFitPlus",
    "Reservation",
    "ScarceResourceAvoidance",
    "SchedulingHint",
});

}  // namespace

bool Entry::extends(Point point, const release::Release& release) const {
  return std::any_of(extensions.begin(), extensions.end(), [&](const Extension& extension) {
    return extension.point == point && (!extension.needs || release.has(*extension.needs));
  });
}

const Entry* findPlugin(std::string_view name, const release::Release& release, GangScheduler dialect) {
  for (const Entry& entry : allEntries()) {
    if (entry.name != name || entry.dialect.value_or(dialect) != dialect) continue;
    if (!entry.needs || release.has(*entry.needs)) return &entry;
  }
  return nullptr;
}

std::vector<std::string> pluginNames() {
  std::vector<std::string> names;
  for (const Entry& entry : allEntries()) {
    if (names.empty() || names.back() != entry.name) names.emplace_back(entry.name);
  }
  return names;
}

bool isKnownOutOfTree(std::string_view name) {
  return std::find(kKnownOutOfTree.begin(), kKnownOutOfTree.end(), name) != kKnownOutOfTree.end();
}

}  // namespace ksched::plugins

#include "plugins/registry.h"

#include <algorithm>

#include "base/lists.h"
#include "framework/plugin.h"
#include "plugins/dra/dynamic_resources.h"
#include "plugins/features/node_declared_features.h"
#include "plugins/gangs/coscheduling.h"
#include "plugins/gangs/gang_scheduling.h"
#include "plugins/gangs/koordinator.h"
#include "plugins/gates/scheduling_gates.h"
#include "plugins/images/image_locality.h"
#include "plugins/node_affinity/node_affinity.h"
#include "plugins/node_affinity/node_name.h"
#include "plugins/pod_affinity/inter_pod_affinity.h"
#include "plugins/ports/node_ports.h"
#include "plugins/preemption/default_preemption.h"
#include "plugins/priority/priority_sort.h"
#include "plugins/resources/balanced_allocation.h"
#include "plugins/resources/node_resources_fit.h"
#include "plugins/spread/pod_topology_spread.h"
#include "plugins/taints/node_unschedulable.h"
#include "plugins/taints/taint_toleration.h"
#include "plugins/volumes/volume_binding.h"
#include "plugins/volumes/volume_limits.h"
#include "plugins/volumes/volume_restrictions.h"
#include "plugins/volumes/volume_zone.h"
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
      {"SchedulingGates", make<SchedulingGates>, {{PreEnqueue}}},
      {"PrioritySort", make<PrioritySort>, {{QueueSort}}},
      {"NodeUnschedulable", make<NodeUnschedulable>, {{PreFilter, SimpleFiltersHavePreFilter}, {Filter}}},
      {"NodeName", make<NodeName>, {{PreFilter, SimpleFiltersHavePreFilter}, {Filter}}},
      {"TaintToleration",
       make<TaintToleration>,
       {{PreFilter, SimpleFiltersHavePreFilter}, {Filter}, {PreScore}, {Score}}},
      {"NodeAffinity", make<NodeAffinity, &api::PluginArgs::nodeAffinity>, filtersAndScores},
      {"NodePorts", make<NodePorts>, filters},
      {"NodeResourcesFit", make<NodeResourcesFit, &api::PluginArgs::nodeResourcesFit>, filtersAndScores},
      {"NodeResourcesBalancedAllocation",
       make<BalancedAllocation, &api::PluginArgs::balancedAllocation>,
       {{PreScore}, {Score}}},
      {"ImageLocality", make<ImageLocality>, {{Score}}},
      {"PodTopologySpread", make<PodTopologySpread, &api::PluginArgs::podTopologySpread>, filtersAndScores},
      {"InterPodAffinity", make<InterPodAffinity, &api::PluginArgs::interPodAffinity>, filtersAndScores},
      {"NodeDeclaredFeatures", make<NodeDeclaredFeatures>, filters, FeatureAndGangPluginsExist},
      {"DefaultPreemption",
       make<DefaultPreemption, &api::PluginArgs::defaultPreemption>,
       {{PreEnqueue, PreemptionHasPreEnqueue}, {PostFilter}}},
      {"DefaultBinder", make<Plugin>, {{Bind}}},

      // Volumes
      {"VolumeRestrictions", make<VolumeRestrictions>, filters},
      {"NodeVolumeLimits", make<NodeVolumeLimits>, filters},
      {"EBSLimits", make<InTreeLimits<api::Disk::Type::AwsElasticBlockStore>>, filters, InTreeLimitPluginsExist},
      {"GCEPDLimits", make<InTreeLimits<api::Disk::Type::GcePersistentDisk>>, filters, InTreeLimitPluginsExist},
      {"AzureDiskLimits", make<InTreeLimits<api::Disk::Type::AzureDisk>>, filters, InTreeLimitPluginsExist},
      {"CinderLimits", make<InTreeLimits<api::Disk::Type::Cinder>>, filters, InTreeLimitPluginsExist},
      {"VolumeBinding",
       make<VolumeBinding, &api::PluginArgs::volumeBinding>,
       {{PreFilter}, {Filter}, {PreScore, VolumeBindingHasPreScore}, {Score}, {Reserve}, {PreBind}}},
      {"VolumeZone", make<VolumeZone>, filters},

      // Devices
      {"DynamicResources",
       make<DynamicResources>,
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

bool isKnownOutOfTree(std::string_view name) { return contains(kKnownOutOfTree, name); }

}  // namespace ksched::plugins

// The rules of 1.36 and later that no recording covers, each on both sides of its release.
#include <gmock/gmock.h>

#include <algorithm>
#include <string>

#include "api/pod_requests.h"
#include "base/text.h"
#include "support/snapshots.h"
#include "support/world.h"

namespace ksched {
namespace {

using outcome::Result;
using testing::HasSubstr;

std::string plainNode(std::string_view name, std::string_view status = "") {
  return concat("---\n{kind: Node, metadata: {name: ", name, ", labels: {host: ", name,
                "}}, status: {allocatable: {cpu: 4, memory: 8Gi, pods: 10}, ", status, "}}\n");
}

std::string podAsking(std::string_view metadata, std::string_view cpu, std::string_view spec = "",
                      std::string_view status = "") {
  return concat("---\n{kind: Pod, metadata: {name: ", metadata, "}, status: {", status,
                "}, spec: {containers: [{name: c, resources: {requests: {cpu: ", cpu, "}}}], ", spec, "}}\n");
}

std::string documentOf(std::string_view fields) { return concat("---\n{", fields, "}\n"); }

std::string configWith(std::string_view profile) {
  return documentOf(concat("apiVersion: kubescheduler.config.k8s.io/v1, kind: KubeSchedulerConfiguration, profiles: [{",
                           profile, "}]"));
}

// The cycle of the pod named p.
outcome::PodOutcome cycleOn(std::string_view version, const std::string& yaml) {
  test::World world(yaml, version);
  const Transaction transaction(world.cluster);
  return attemptAlone(world.scheduler, world.cluster, world.pod("p"), outcome::Detail::Full).outcome;
}

// On the first node; -1 if the plugin gave none.
std::int64_t scoreBy(std::string_view plugin, const outcome::PodOutcome& pod) {
  for (const auto& [name, score] : pod.scores.values().at(0).plugins) {
    if (name == plugin) return score;
  }
  return -1;
}

// The refusal, or else the warnings.
std::string remarksOn(std::string_view version, const std::string& yaml, std::string_view gates = "") {
  try {
    std::string all;
    for (const Warning& warning : test::World(yaml, version, gates).warnings) all += warning.message;
    return all;
  } catch (const InputError& error) {
    return error.what();
  }
}

TEST(Release136, RatioGoesWithItsStrategy) {
  const auto strategy = [](std::string_view fields) {
    return configWith(concat("pluginConfig: [{name: NodeResourcesFit, args: {scoringStrategy: {", fields, "}}}]"));
  };
  const std::string spare = strategy("type: MostAllocated, requestedToCapacityRatio: {shape: [{score: 1}]}");
  EXPECT_EQ(remarksOn("1.35", spare), "");
  EXPECT_THAT(remarksOn("1.36", spare), HasSubstr("must be nil when type is not RequestedToCapacityRatio"));
  EXPECT_THAT(remarksOn("1.36", strategy("type: RequestedToCapacityRatio")),
              HasSubstr("must be specified when type is RequestedToCapacityRatio"));
}

TEST(NewerReleases, ConfigurationGainsFields) {
  const std::vector<std::array<const char*, 3>> cases{
      {"plugins: {placementGenerate: {}}", "1.35", "1.36"},  {"plugins: {placementScore: {}}", "1.35", "1.36"},
      {"plugins: {podGroupPostFilter: {}}", "1.36", "1.37"}, {"plugins: {placementFeasible: {}}", "1.37", "1.38"},
      {"percentageOfPlacementsToScore: 5", "1.37", "1.38"},
  };
  for (const auto& [profile, without, with] : cases) {
    EXPECT_THAT(remarksOn(without, configWith(profile)), HasSubstr("unknown field")) << profile;
    EXPECT_EQ(remarksOn(with, configWith(profile)), "") << profile;
  }
}

TEST(NewerReleases, GatesAreLockedAndRemoved) {
  const std::vector<std::array<const char*, 4>> cases{
      {"DRAAdminAccess=false", "1.35", "1.36", "locked"},
      {"VolumeAttributesClass=false", "1.35", "1.36", "locked"},
      {"CSIMigrationPortworx=true", "1.35", "1.36", "removed"},
      {"SchedulerQueueingHints=true", "1.36", "1.37", "removed"},
      {"SidecarContainers=true", "1.36", "1.37", "removed"},
      {"GangScheduling=false", "1.36", "1.37", "removed"},
      {"WorkloadAwarePreemption=false", "1.36", "1.37", "removed"},
      {"AllBeta=false,NodeDeclaredFeatures=false", "1.36", "1.37", "locked"},
      {"PodSchedulingReadiness=true", "1.37", "1.38", "removed"},
      {"DynamicResourceAllocation=true", "1.37", "1.38", "removed"},
      {"DRADeviceTaintRules=false", "1.37", "1.38", "locked"},
  };
  for (const auto& [gates, takes, refuses, why] : cases) {
    EXPECT_EQ(remarksOn(takes, "", gates), "") << gates;
    EXPECT_THAT(remarksOn(refuses, "", gates), HasSubstr(why)) << gates;
  }
}

TEST(Release137, PostFilterTexts) {
  const std::string full = plainNode("a") + podAsking("low", "4", "nodeName: a");
  EXPECT_EQ(cycleOn("1.36", full + podAsking("p", "1")).message,
            "0/1 nodes are available: 1 Insufficient cpu. no new claims to deallocate, preemption: 0/1 nodes are "
            "available: 1 No preemption victims found for incoming pod.");
  EXPECT_EQ(cycleOn("1.37", full + podAsking("p", "1")).message,
            "0/1 nodes are available: 1 Insufficient cpu. preemption: 0/1 nodes are available: 1 No preemption victims "
            "found for incoming pod.");
  const std::string preempts = full + podAsking("p", "1", "priority: 9");
  EXPECT_EQ(cycleOn("1.36", preempts).diagnosis.postFilterMsg, "");
  EXPECT_EQ(cycleOn("1.37", preempts).diagnosis.postFilterMsg,
            "preemption: found a potential placement for pod on node a, preempting 1 victims");
}

TEST(Release137, NegativeNamespaceSelectorReadsLabelsAgain) {
  const std::string yaml =
      plainNode("a") + documentOf("kind: Namespace, metadata: {name: other, labels: {team: x}}") +
      podAsking("q, namespace: other", "1", "nodeName: a") +
      podAsking("p", "1",
                "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: host, "
                "labelSelector: {}, namespaceSelector: {matchExpressions: [{key: team, operator: DoesNotExist}]}}]}}");
  EXPECT_EQ(cycleOn("1.36", yaml).result, Result::Unschedulable);
  EXPECT_EQ(cycleOn("1.37", yaml).result, Result::Scheduled);
}

TEST(Release137, ImageVolumesRaiseTheThreshold) {
  // Half of the nodes have the image, so it counts 1000 MiB; the floor is 23 MiB.
  const std::string yaml = plainNode("a", "images: [{names: ['data:1'], sizeBytes: 2097152000}]") + plainNode("b") +
                           podAsking("p", "1", "volumes: [{name: v, image: {reference: 'data:1'}}]");
  EXPECT_EQ(scoreBy("ImageLocality", cycleOn("1.36", yaml)), 100);
  EXPECT_EQ(scoreBy("ImageLocality", cycleOn("1.37", yaml)), 100 * (1000 - 23) / (2000 - 23));
}

TEST(Release137, VolumeBindingScores) {
  const std::string storage =
      plainNode("a") + plainNode("b") +
      documentOf("kind: StorageClass, metadata: {name: s}, provisioner: d, volumeBindingMode: WaitForFirstConsumer") +
      documentOf(
          "kind: PersistentVolumeClaim, metadata: {name: c}, spec: {storageClassName: s, resources: {requests: "
          "{storage: 3Gi}}}");
  const std::string user = podAsking("p", "1", "volumes: [{name: v, persistentVolumeClaim: {claimName: c}}]");
  const std::string matched = documentOf(
      "kind: PersistentVolume, metadata: {name: v}, spec: {storageClassName: s, "
      "capacity: {storage: 10Gi}}, status: {phase: Available}");
  const std::string provisioned =
      documentOf("kind: CSIDriver, metadata: {name: d}, spec: {storageCapacity: true}") +
      documentOf("kind: CSIStorageCapacity, metadata: {name: k}, storageClassName: s, nodeTopology: {}, capacity: 5Gi");
  EXPECT_EQ(scoreBy("VolumeBinding", cycleOn("1.36", storage + matched + user)), -1);
  EXPECT_EQ(scoreBy("VolumeBinding", cycleOn("1.37", storage + matched + user)), 70);
  EXPECT_EQ(scoreBy("VolumeBinding", cycleOn("1.37", storage + provisioned + user)), 40);
  EXPECT_EQ(scoreBy("VolumeBinding", cycleOn("1.37", storage + podAsking("p", "1"))), 0);
}

TEST(Release137, ResizeComparesPodTotals) {
  const auto cpuOn = [](std::string_view version, std::string_view status) {
    const auto pod =
        test::objectOf<api::Pod>(concat("{spec: {nodeName: n1, containers: [{name: a, resources: {requests: {cpu: "
                                        "1}}}, {name: b, resources: {requests: "
                                        "{cpu: 2}}}], initContainers: [{name: i}]}, status: {",
                                        status, "}}"));
    return api::podRequests(pod, test::releaseOf(version), {.useStatus = true}).get(api::kCpu).value();
  };
  const std::string swapped =
      "containerStatuses: [{name: a, resources: {requests: {cpu: 2}}}, {name: b, resources: {requests: {cpu: 1}}}]";
  EXPECT_EQ(cpuOn("1.36", swapped), 4);
  EXPECT_EQ(cpuOn("1.37", swapped), 3);
  const std::string init = "initContainerStatuses: [{name: i, resources: {requests: {cpu: 5}}}]";
  EXPECT_EQ(cpuOn("1.36", init), 3);
  EXPECT_EQ(cpuOn("1.37", init), 5);
  const std::string whole = "allocatedResources: {cpu: 6}, resources: {requests: {cpu: 2}}";
  EXPECT_EQ(cpuOn("1.36", whole), 3);
  EXPECT_EQ(cpuOn("1.37", whole), 6);
  const std::string infeasible =
      "conditions: [{type: PodResizePending, reason: Infeasible}], containerStatuses: [{name: a, resources: {requests: "
      "{cpu: 1}}}]";
  EXPECT_EQ(cpuOn("1.36", infeasible), 3);
  EXPECT_EQ(cpuOn("1.37", infeasible), 1);
}

TEST(Release137, GatedPodHoldsItsNomination) {
  const std::string yaml = plainNode("a") +
                           podAsking("gated", "4", "schedulingGates: [{name: g}]", "nominatedNodeName: a") +
                           podAsking("p", "1");
  EXPECT_EQ(cycleOn("1.36", yaml).result, Result::Scheduled);
  EXPECT_EQ(cycleOn("1.37", yaml).result, Result::Unschedulable);
}

std::string budgetOf(std::string_view name, std::string_view selector, int allowed) {
  return documentOf(concat("kind: PodDisruptionBudget, metadata: {name: ", name, "}, spec: {selector: {", selector,
                           "}}, status: {disruptionsAllowed: ", allowed, '}'));
}

std::string victimsOn(std::string_view version, const std::string& yaml) {
  std::vector<std::string> names;
  const outcome::Preemption preemption = cycleOn(version, yaml).preemption.value_or(outcome::Preemption());
  for (const api::NamespacedName victim : preemption.victims) names.push_back(victim.name.str());
  return join(names, " ");
}

TEST(Release137, VictimStopsAtItsFirstBrokenBudget) {
  // If `both` also draws on the second budget, `one` breaks it, and is spared before `free`.
  const std::string yaml =
      plainNode("a") + budgetOf("first", "matchLabels: {a: x}", 0) + budgetOf("second", "matchLabels: {b: x}", 1) +
      podAsking("both, labels: {a: x, b: x}", "1", "nodeName: a, priority: 3") +
      podAsking("free", "1", "nodeName: a, priority: 2") +
      podAsking("one, labels: {b: x}", "1", "nodeName: a, priority: 1") + podAsking("p", "2", "priority: 9");
  EXPECT_EQ(victimsOn("1.36", yaml), "free");
  EXPECT_EQ(victimsOn("1.37", yaml), "one");
}

TEST(Release137, MissingCsiDriverBlocks) {
  const std::string yaml =
      plainNode("a") + documentOf("kind: CSIDriver, metadata: {name: d}, spec: {preventPodSchedulingIfMissing: true}") +
      documentOf("kind: StorageClass, metadata: {name: s}, provisioner: d, volumeBindingMode: WaitForFirstConsumer") +
      documentOf("kind: PersistentVolumeClaim, metadata: {name: c}, spec: {storageClassName: s}") +
      podAsking("p", "1", "volumes: [{name: v, persistentVolumeClaim: {claimName: c}}]");
  EXPECT_EQ(cycleOn("1.36", yaml).result, Result::Scheduled);
  EXPECT_THAT(cycleOn("1.37", yaml).message, HasSubstr("1 d CSI driver is not installed on the node."));
}

TEST(Release137, BindMountOptionsNeedTheirFeature) {
  const std::string pod = documentOf(
      "kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, volumeMounts: [{bindMountOptions: [noexec]}]}]}");
  EXPECT_EQ(cycleOn("1.36", plainNode("a") + pod).result, Result::Scheduled);
  EXPECT_THAT(cycleOn("1.37", plainNode("a") + pod).message, HasSubstr("didn't match Pod's required features"));
  EXPECT_EQ(cycleOn("1.37", plainNode("a", "declaredFeatures: [VolumeBindMountOptions]") + pod).result,
            Result::Scheduled);
}

TEST(Release137, SimpleFilters) {
  EXPECT_EQ(test::World("", "1.36").scheduler.profiles[0].at(Point::Filter)[0]->name, "NodeUnschedulable");
  EXPECT_EQ(test::World("", "1.37").scheduler.profiles[0].at(Point::Filter)[0]->name, "NodeName");
  for (const char* name : {"NodeName", "NodeUnschedulable", "TaintToleration"}) {
    const std::string config = configWith(concat("plugins: {preFilter: {enabled: [{name: ", name, "}]}}"));
    EXPECT_THAT(remarksOn("1.36", config), HasSubstr("does not extend PreFilterPlugin"));
    EXPECT_EQ(remarksOn("1.37", config), "");
  }
}

TEST(NewerReleases, BatchingWarnsWhereItCanApply) {
  const std::string config = configWith("pluginConfig: [{name: PodTopologySpread, args: {defaultingType: List}}]");
  EXPECT_EQ(remarksOn("1.34", config), "");
  EXPECT_THAT(remarksOn("1.35", config), HasSubstr("batching is not modelled"));
  EXPECT_THAT(remarksOn("1.37", config), HasSubstr("batching is not modelled"));
  EXPECT_EQ(remarksOn("1.37", config, "OpportunisticBatching=false"), "");
  EXPECT_EQ(remarksOn("1.37", ""), "");
}

TEST(Release138, EmptySpreadSelectorCountsEveryPod) {
  const auto spread = [](std::string_view selector) {
    return plainNode("a") + plainNode("b") + podAsking("q", "1", "nodeName: a") +
           podAsking(
               "p", "1",
               concat("topologySpreadConstraints: [{maxSkew: 1, topologyKey: host, whenUnsatisfiable: DoNotSchedule, ",
                      selector, "}]"));
  };
  EXPECT_EQ(cycleOn("1.37", spread("labelSelector: {}")).feasibleNodes.size(), 2);
  EXPECT_EQ(cycleOn("1.38", spread("labelSelector: {}")).feasibleNodes, std::vector{Symbol("b")});
  EXPECT_EQ(cycleOn("1.38", spread("")).feasibleNodes.size(), 2);
}

TEST(Release138, BudgetsCoverPodsWithoutLabels) {
  const std::string pods = plainNode("a") + podAsking("bare", "2", "nodeName: a, priority: 1") +
                           podAsking("far, namespace: other", "2", "nodeName: a, priority: 2") +
                           podAsking("p", "2", "priority: 9");
  for (const char* selector : {"", "matchExpressions: [{key: a, operator: DoesNotExist}]"}) {
    EXPECT_EQ(victimsOn("1.37", pods + budgetOf("all", selector, 0)), "bare") << selector;
    EXPECT_EQ(victimsOn("1.38", pods + budgetOf("all", selector, 0)), "far") << selector;
  }
}

TEST(Release138, InexactQuantitiesWarn) {
  const std::string claim =
      documentOf("kind: PersistentVolumeClaim, metadata: {name: c}, spec: {resources: {requests: {storage: 0.1Gi}}}");
  for (const std::string& yaml : {podAsking("p", "10E"), claim}) {
    EXPECT_THAT(remarksOn("1.37", yaml), testing::Not(HasSubstr("64 bits")));
    EXPECT_THAT(remarksOn("1.38", yaml), HasSubstr("64 bits"));
  }
  EXPECT_EQ(remarksOn("1.38", plainNode("a") + podAsking("p", "0.0001")), "");
}

}  // namespace
}  // namespace ksched

// No recording covers the native gangs after 1.35, so each of their rules has a test here.
#include <gmock/gmock.h>

#include <algorithm>
#include <stdexcept>
#include <string>
#include <vector>

#include "support/devices.h"
#include "support/world.h"

namespace ksched::test {
namespace {

using outcome::Result;
using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

std::string nodeWithCpu(std::string_view name, int cpu) {
  return concat("---\n{kind: Node, metadata: {name: ", name, "}, status: {allocatable: {pods: '110', cpu: '", cpu,
                "'}}}\n");
}

struct GroupedPod {
  std::string name;
  std::string group;
  int cpu = 1;
  int priority = 0;
  std::string node;
  int started = 0;  // a minute, below 10
  std::string spec;
  std::string status;
};

std::string yamlOf(const GroupedPod& pod) {
  const auto field = [](std::string_view before, const std::string& value, std::string_view after) {
    return value.empty() ? "" : concat(before, value, after);
  };
  return concat("---\n{kind: Pod, metadata: {name: ", pod.name, ", labels: {name: ", pod.name, "}}, spec: {",
                field("schedulingGroup: {podGroupName: ", pod.group, "}, "), field("nodeName: ", pod.node, ", "),
                field("", pod.spec, ", "), "priority: ", pod.priority,
                ", containers: [{name: c, resources: {requests: {cpu: '", pod.cpu, "'}}}]}, status: {",
                field("", pod.status, ", "), "startTime: '2026-01-01T00:0", pod.started, ":00Z'}}\n");
}

// g-0, g-1, ... of the group g.
std::string groupMembers(int count, GroupedPod like = {}) {
  std::string yaml;
  like.group = "g";
  for (int i = 0; i < count; ++i) {
    like.name = concat("g-", i);
    yaml += yamlOf(like);
  }
  return yaml;
}

// A minimum of 0 stands for the policy `basic`.
std::string nativeGroup(std::string_view name, int minimum, std::string_view spec = "", std::string_view status = "") {
  return concat(
      "---\n{apiVersion: scheduling.k8s.io/v1beta1, kind: PodGroup, metadata: {name: ", name,
      "}, spec: {schedulingPolicy: ", minimum > 0 ? concat("{gang: {minCount: ", minimum, "}}") : "{basic: {}}",
      spec.empty() ? "" : ", ", spec, "}, status: {", status, "}}\n");
}

struct SettledGroups {
  explicit SettledGroups(const std::string& yaml, std::string_view version = "1.37",
                         std::string_view gates = "GenericWorkload=true")
      : world(yaml, version, gates), settled(scheduleAll(world.scheduler, world.cluster, outcome::Detail::Brief)) {}

  const outcome::PodOutcome& operator[](std::string_view name) const {
    for (const outcome::PodOutcome& pod : settled.pods) {
      if (pod.key.name == name) return pod;
    }
    throw std::out_of_range(std::string(name));
  }
  const outcome::PodGroupOutcome& group() const {
    for (const outcome::PodGroupOutcome& one : settled.podGroups) {
      if (one.key == "default/g") return one;
    }
    throw std::out_of_range("default/g");
  }
  std::string condition() const {
    if (group().conditions.empty()) return "";
    const api::Condition& only = group().conditions.front();
    return concat(only.type, '=', only.status, ' ', only.reason, ": ", only.message);
  }
  std::vector<std::string> victims() const {
    std::vector<std::string> names;
    for (const outcome::PodOutcome& pod : settled.pods) {
      if (!pod.preemption) continue;
      for (const api::NamespacedName victim : pod.preemption->victims) names.push_back(victim.name.str());
    }
    return names;
  }
  std::vector<std::string> warnings() const {
    std::vector<std::string> messages;
    for (const Warning& warning : world.warnings) messages.push_back(warning.message);
    return messages;
  }

  World world;
  outcome::Outcome settled;
};

constexpr std::string_view kGatesOf136 = "GenericWorkload=true,GangScheduling=true";
constexpr const char* kNoCpuOnOne = "0/1 nodes are available: 1 Insufficient cpu.";
constexpr const char* kNoGroupVictims = "pod group preemption: No preemption victims found for incoming preemptor";
constexpr const char* kGateSpec = "schedulingGates: [{name: hold}]";

TEST(NativeGang, IsBoundWhenItFits) {
  const SettledGroups run(nodeWithCpu("n1", 3) + nativeGroup("g", 3) + groupMembers(3));
  EXPECT_EQ(run.group().placed, 3);
  EXPECT_EQ(run.condition(), "PodGroupInitiallyScheduled=True Scheduled: ");
  EXPECT_THAT(run.warnings(), IsEmpty());
}

TEST(NativeGang, IsIgnoredWithoutItsGate) {
  const SettledGroups run(nodeWithCpu("n1", 2) + nativeGroup("g", 3) + groupMembers(3), "1.37", "");
  EXPECT_EQ(run.group().placed, 2);
  EXPECT_THAT(run.warnings(), ElementsAre(HasSubstr("scheduled one by one")));
}

TEST(NativeGang, WaitsWithoutAConditionForItsPodGroupItsMembersAndTheirGates) {
  const std::string room = nodeWithCpu("n1", 9);
  for (const std::string& yaml : {
           room + groupMembers(2),
           room + nativeGroup("g", 3) + groupMembers(2),
           room + nativeGroup("g", 2) + groupMembers(2) + yamlOf({.name = "spare", .group = "g", .spec = kGateSpec}),
           room + nativeGroup("g", 3) + groupMembers(2) +
               yamlOf({.name = "x", .group = "g", .spec = "schedulerName: x"}),
       }) {
    const SettledGroups run(yaml);
    EXPECT_EQ(run["g-0"].result, Result::Gated) << yaml;
    EXPECT_EQ(run["g-0"].message, "");
    EXPECT_EQ(run.condition(), "");
  }
}

constexpr const char* kMissingClaimSpec = "resourceClaims: [{name: gpu, resourceClaimName: missing}]";

TEST(NativeGang, WaitsForAMemberWhoseClaimIsMissing) {
  const SettledGroups run(nodeWithCpu("n1", 9) + nativeGroup("g", 2) + groupMembers(2) +
                          yamlOf({.name = "spare", .group = "g", .spec = kMissingClaimSpec}));
  for (const char* member : {"g-0", "g-1", "spare"}) EXPECT_EQ(run[member].result, Result::Gated) << member;
  EXPECT_EQ(run.condition(), "");
}

TEST(NativeGang, CountsBoundMembers) {
  const SettledGroups run(nodeWithCpu("n1", 3) + nativeGroup("g", 3) + groupMembers(2) +
                          yamlOf({.name = "old", .group = "g", .node = "n1"}));
  EXPECT_EQ(run.group().placed, 3);
}

TEST(NativeGang, BasicNeedsOneMember) {
  const SettledGroups run(nodeWithCpu("n1", 1) + nativeGroup("g", 0) + groupMembers(3));
  EXPECT_EQ(run.group().placed, 1);
  EXPECT_EQ(run["g-2"].firstMessage, kNoCpuOnOne);
}

TEST(NativeGang, IsQueuedByItsPriority) {
  const SettledGroups run(nodeWithCpu("n1", 2) + yamlOf({.name = "a-plain"}) + nativeGroup("g", 2, "priority: 5") +
                          groupMembers(2, {.priority = 5}));
  EXPECT_EQ(run.group().placed, 2);
  EXPECT_THAT(run.victims(), IsEmpty());
}

TEST(NativeGang, MembersMustAgreeAlsoBoundOnes) {
  const std::vector<std::pair<GroupedPod, std::string>> cases = {
      {{.spec = "schedulerName: other"}, R"(.spec.schedulerName set, got: "other" and "default-scheduler")"},
      {{.priority = 7}, "priority as the pod group's priority, got 7 and 0"},
      {{.spec = "preemptionPolicy: Never"}, "preemption policy, got Never and PreemptLowerPriority"},
  };
  for (auto [odd, text] : cases) {
    odd.name = "odd";
    odd.group = "g";
    odd.node = "n1";
    const SettledGroups run(nodeWithCpu("n1", 9) + nativeGroup("g", 2) + groupMembers(2) + yamlOf(odd));
    const std::string message = "all pods in a single pod group should have the same " + text;
    for (const char* member : {"g-0", "g-1"}) {
      EXPECT_EQ(run[member].result, Result::Error);
      EXPECT_EQ(run[member].message, message);
    }
    EXPECT_EQ(run.condition(), "PodGroupInitiallyScheduled=False SchedulerError: " + message);
  }
}

TEST(NativeGang, NeverBacktracks) {
  // The small member goes first, to the emptier node, which is the only one that could hold the large one.
  const SettledGroups run(nodeWithCpu("big", 4) + nodeWithCpu("small", 1) + nativeGroup("g", 2) +
                          yamlOf({.name = "a", .group = "g"}) + yamlOf({.name = "b", .group = "g", .cpu = 4}));
  EXPECT_EQ(run.group().placed, 0);
}

TEST(NativeGang, StopsOnceTheMinimumIsOutOfReachAndWordsEachMember) {
  const SettledGroups run(nodeWithCpu("n1", 1) + nativeGroup("g", 3) + groupMembers(3));
  const std::string stop = "minCount (3) cannot be satisfied: 1 scheduled, 1 remaining";
  EXPECT_EQ(run["g-0"].message, concat("pod group is unschedulable, ", stop, ", ", kNoGroupVictims));
  EXPECT_EQ(run["g-1"].message, kNoCpuOnOne);
  EXPECT_EQ(run["g-2"].message, stop);
  EXPECT_EQ(run.condition(), concat("PodGroupInitiallyScheduled=False Unschedulable: ", stop, ", ", kNoGroupVictims));
}

TEST(NativeGang, BindsThoseThatFitOnceTheMinimumIsMetAndStaysTrue) {
  const SettledGroups run(nodeWithCpu("n1", 2) + nativeGroup("g", 2) + groupMembers(3));
  EXPECT_EQ(run.group().placed, 2);
  EXPECT_EQ(run["g-2"].message, kNoCpuOnOne);
  EXPECT_THAT(run.condition(), StartsWith("PodGroupInitiallyScheduled=True"));
}

TEST(NativeGang, IsUnschedulableIfItMeetsTheMinimumAndPlacesNothing) {
  const SettledGroups run(nodeWithCpu("n1", 1) + nativeGroup("g", 1) + groupMembers(1) +
                          yamlOf({.name = "old", .group = "g", .node = "n1"}));
  EXPECT_EQ(run.condition(),
            concat("PodGroupInitiallyScheduled=False Unschedulable: pod group is unschedulable, ", kNoGroupVictims));
}

TEST(NativeGang, IsUnschedulableIfItStopsBeforeItsFirstMember) {
  const SettledGroups run(nodeWithCpu("n1", 9) + nativeGroup("g", 2) + groupMembers(1) +
                          "---\n{kind: Pod, metadata: {name: leaving, deletionTimestamp: '2026-01-01T00:00:00Z'}, "
                          "spec: {schedulingGroup: {podGroupName: g}, containers: [{name: c}]}}\n");
  EXPECT_EQ(run["g-0"].message,
            "pod group is unschedulable, minCount (2) cannot be satisfied: 0 scheduled, 1 remaining");
}

// Two members of priority 9 want a full node of three.
std::string urgentGroup(const GroupedPod& like = {.priority = 9}) {
  return nodeWithCpu("n1", 3) + nativeGroup("g", 2, "priority: 9") + groupMembers(2, like);
}

std::string threeResidents() {
  return yamlOf({.name = "low", .priority = 1, .node = "n1"}) + yamlOf({.name = "mid", .priority = 2, .node = "n1"}) +
         yamlOf({.name = "top", .priority = 3, .node = "n1"});
}

TEST(NativeGangPreemption, SparesTheMostImportantVictims) {
  const SettledGroups run(urgentGroup() + threeResidents());
  EXPECT_EQ(run.group().placed, 2);
  EXPECT_THAT(run.victims(), ElementsAre("low", "mid"));
  EXPECT_EQ(run["g-1"].preemption.value().nominatedNode, "n1");
}

TEST(NativeGangPreemption, SparesThoseThatBreakABudgetFirst) {
  const SettledGroups run(urgentGroup() + threeResidents() +
                          "---\n{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: b}, "
                          "spec: {selector: {matchLabels: {name: low}}}, status: {disruptionsAllowed: 0}}\n");
  EXPECT_THAT(run.victims(), ElementsAre("mid", "top"));
}

TEST(NativeGangPreemption, AMemberThatFittedGetsTheGroupsMessage) {
  const SettledGroups run(urgentGroup() + yamlOf({.name = "low", .cpu = 2, .node = "n1"}));
  EXPECT_EQ(run["g-0"].firstMessage,
            "minCount (2) cannot be satisfied: 1 scheduled, 0 remaining, "
            "pod group preemption: found a placement for podgroup, preempting 1 victims");
  EXPECT_EQ(run["g-1"].firstMessage, kNoCpuOnOne);
}

TEST(NativeGangPreemption, EvictsNobodyInVain) {
  const SettledGroups run(urgentGroup({.cpu = 2, .priority = 9}) + threeResidents());
  EXPECT_THAT(run.victims(), IsEmpty());
  EXPECT_EQ(run.condition(),
            "PodGroupInitiallyScheduled=False Unschedulable: minCount (2) cannot be satisfied: 0 scheduled, 1 "
            "remaining, pod group preemption: minCount (2) cannot be satisfied: 1 scheduled, 0 remaining");
}

TEST(NativeGangPreemption, HonoursNever) {
  const SettledGroups run(urgentGroup({.priority = 9, .spec = "preemptionPolicy: Never"}) + threeResidents());
  EXPECT_THAT(run.condition(), HasSubstr("pod group preemption: not eligible due to preemptionPolicy=Never."));
}

TEST(NativeGangPreemption, WaitsForEarlierVictims) {
  const SettledGroups run(
      urgentGroup({.priority = 9, .status = "nominatedNodeName: n1"}) +
      "---\n{kind: Pod, metadata: {name: leaving, deletionTimestamp: '2026-01-01T00:00:00Z'}, spec: "
      "{nodeName: n1, containers: [{name: c, resources: {requests: {cpu: '3'}}}]}, status: "
      "{conditions: [{type: DisruptionTarget, status: 'True', reason: PreemptionByScheduler}]}}\n");
  EXPECT_THAT(run.condition(), HasSubstr("pod group preemption: ongoing preemption on nominated nodes"));
}

TEST(NativeGangPreemption, ClearsLowerNominationsFrom138) {
  const std::string yaml = urgentGroup() + threeResidents() +
                           yamlOf({.name = "nominee", .spec = kGateSpec, .status = "nominatedNodeName: n1"});
  for (const auto& [version, nominated] : {std::pair("1.37", "n1"), std::pair("1.38", "")}) {
    const SettledGroups run(yaml, version);
    EXPECT_EQ(run.world.cluster.pod(run.world.pod("nominee")).status.nominatedNodeName, nominated) << version;
  }
}

// A pod of priority 9 needs one of the two cpus of n1.
std::string urgentPod() { return nodeWithCpu("n1", 2) + yamlOf({.name = "urgent", .priority = 9}); }

TEST(NativeGangAsVictim, AMemberHasItsGroupsPriority) {
  const SettledGroups run(urgentPod() + nativeGroup("g", 2, "priority: 10") + groupMembers(2, {.node = "n1"}));
  EXPECT_EQ(run["urgent"].result, Result::Unschedulable);
}

TEST(NativeGangAsVictim, ModeAllTakesItFromEveryNode) {
  const std::string pods = urgentPod() + groupMembers(2, {.node = "n1"}) + nodeWithCpu("n2", 0) +
                           yamlOf({.name = "far", .group = "g", .cpu = 0, .node = "n2"});
  EXPECT_THAT(SettledGroups(pods + nativeGroup("g", 3, "disruptionMode: {all: {}}")).victims(),
              ElementsAre("far", "g-0", "g-1"));
  EXPECT_THAT(SettledGroups(pods + nativeGroup("g", 3, "disruptionMode: {single: {}}")).victims(), ElementsAre("g-1"));
}

TEST(NativeGangAsVictim, AMemberOutranksAnOlderPodUntil138) {
  const std::string yaml = urgentPod() + nativeGroup("g", 1) + groupMembers(1, {.node = "n1", .started = 5}) +
                           yamlOf({.name = "older", .node = "n1"});
  EXPECT_THAT(SettledGroups(yaml).victims(), ElementsAre("older"));
  EXPECT_THAT(SettledGroups(yaml, "1.38").victims(), ElementsAre("g-0"));
}

TEST(NativeGangAsVictim, MorePodsOutrankAnEarlierStart) {
  const SettledGroups run(
      urgentPod() + nativeGroup("g", 2, "disruptionMode: {all: {}}") + groupMembers(1, {.node = "n1", .started = 5}) +
      yamlOf({.name = "idle", .group = "g", .cpu = 0, .node = "n1", .started = 5}) +
      nativeGroup("h", 1, "disruptionMode: {all: {}}") + yamlOf({.name = "older", .group = "h", .node = "n1"}));
  EXPECT_THAT(run.victims(), ElementsAre("older"));
}

TEST(NativeGangOf136, TriesEveryMemberWithItsOwnPostFilter) {
  const SettledGroups run(nodeWithCpu("n1", 1) + nativeGroup("g", 3) + groupMembers(3), "1.36", kGatesOf136);
  EXPECT_EQ(run["g-0"].message, "pod group is unschedulable, waiting for minCount pods from a gang to be scheduled");
  EXPECT_THAT(run["g-2"].message, AllOf(StartsWith(kNoCpuOnOne), HasSubstr("No preemption victims found")));
  EXPECT_EQ(run.condition(), "PodGroupScheduled=False Unschedulable: pod group is unschedulable");
}

TEST(NativeGangOf136, PreemptsMemberByMember) {
  const SettledGroups run(urgentGroup() + yamlOf({.name = "low", .cpu = 2, .node = "n1"}), "1.36", kGatesOf136);
  EXPECT_EQ(run["g-0"].firstMessage, "pod group is unschedulable, pod group is waiting for preemption to complete");
  EXPECT_THAT(run.victims(), ElementsAre("low"));
  EXPECT_EQ(run.condition(), "PodGroupScheduled=True Scheduled: ");
}

TEST(NativeGangOf136, APreemptingMemberClearsLowerNominations) {
  const SettledGroups run(urgentGroup() + threeResidents() +
                              yamlOf({.name = "nominee", .spec = kGateSpec, .status = "nominatedNodeName: n1"}),
                          "1.36", kGatesOf136);
  EXPECT_EQ(run.world.cluster.pod(run.world.pod("nominee")).status.nominatedNodeName, "");
}

// Its device was on a node that is gone.
std::string strandedClaim(std::string_view name) {
  return concat(
      "---\n{apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: ", name,
      "}, spec: {devices: {requests: [", gpuRequest("r"),
      "]}}, status: {allocation: {devices: {results: [{request: r, driver: gpu.io, pool: gone, device: ", name,
      "}]}, nodeSelector: {nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: "
      "[gone]}]}]}}}}\n");
}

TEST(StrandedClaims, AreFreedOneByOneUntilThePodFitsInAGroupOrAlone) {
  const std::string devices =
      gpuCluster() + gpuSlice("s", numberedGpus(3)) + strandedClaim("a") + strandedClaim("b") + strandedClaim("c");
  const std::string claims =
      "resourceClaims: [{name: a, resourceClaimName: a}, {name: b, resourceClaimName: b}, "
      "{name: c, resourceClaimName: c}]";
  const SettledGroups alone(devices + yamlOf({.name = "alone", .spec = claims}), "1.35", "");
  EXPECT_EQ(alone["alone"].node, "n1");
  const SettledGroups member(devices + nativeGroup("g", 1) + groupMembers(1, {.spec = claims}), "1.36", kGatesOf136);
  EXPECT_EQ(member["g-0"].node, "n1");
}

TEST(NativeGangOf136, IsNotHeldByAGatedSpare) {
  const SettledGroups run(nodeWithCpu("n1", 9) + nativeGroup("g", 2) + groupMembers(2) +
                              yamlOf({.name = "spare", .group = "g", .spec = kGateSpec}),
                          "1.36", kGatesOf136);
  EXPECT_EQ(run.group().placed, 2);
}

TEST(NativeGangOf136, LeavesOutAMemberWhoseClaimIsMissing) {
  const SettledGroups run(nodeWithCpu("n1", 9) + nativeGroup("g", 2) + groupMembers(2) +
                              yamlOf({.name = "spare", .group = "g", .spec = kMissingClaimSpec}),
                          "1.36", kGatesOf136);
  EXPECT_EQ(run.group().placed, 2);
  EXPECT_EQ(run["spare"].result, Result::Gated);
}

TEST(NativeGangOf136, TriesAMemberWhoseGatesNoPluginReads) {
  const SettledGroups run(nodeWithCpu("n1", 9) + nativeGroup("g", 2) + groupMembers(2, {.spec = kGateSpec}) +
                              "---\n{apiVersion: kubescheduler.config.k8s.io/v1, kind: KubeSchedulerConfiguration, "
                              "profiles: [{plugins: {multiPoint: {disabled: [{name: SchedulingGates}]}}}]}\n",
                          "1.36", kGatesOf136);
  EXPECT_EQ(run.group().placed, 2);
}

TEST(NativeGangOf136, HasNoMinimumWithoutGangScheduling) {
  const SettledGroups run(nodeWithCpu("n1", 2) + nativeGroup("g", 3) + groupMembers(3), "1.36");
  EXPECT_EQ(run.group().placed, 2);
  EXPECT_THAT(run.warnings(), ElementsAre(HasSubstr("no GangScheduling plugin")));
}

TEST(NativeGang, WhatIsNotModelledWarns) {
  struct Case {
    std::string spec;
    std::string version;
    std::string gates;
    std::string warning;
    bool partial = true;
  };
  const std::string gate = "GenericWorkload=true";
  for (const Case& one : std::vector<Case>{
           {"preemptionPolicy: Never", "1.37", gate, "spec.preemptionPolicy is not modelled"},
           {"resourceClaims: [{name: a}]", "1.37", gate, "spec.resourceClaims is not modelled"},
           {"schedulingConstraints: {topology: [{key: rack}]}", "1.37", gate, "spec.schedulingConstraints is not"},
           {"parentCompositePodGroupName: p", "1.37", gate, "spec.parentCompositePodGroupName is not modelled"},
           {"", "1.36", concat(kGatesOf136, ",WorkloadAwarePreemption=true"), "workload-aware preemption is not"},
           {"", "1.38", gate, "rewords a pod group's messages", false},
       }) {
    const SettledGroups run(nodeWithCpu("n1", 2) + nativeGroup("g", 2, one.spec) + groupMembers(2), one.version,
                            one.gates);
    EXPECT_THAT(run.warnings(), Contains(AllOf(HasSubstr("default/g"), HasSubstr(one.warning))));
    EXPECT_EQ(run["g-0"].partial, one.partial) << one.warning;
  }
}

}  // namespace
}  // namespace ksched::test

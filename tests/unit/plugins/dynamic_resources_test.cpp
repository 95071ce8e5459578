#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "api/resource_claim.h"
#include "base/text.h"
#include "support/devices.h"
#include "support/world.h"

namespace ksched::test {
namespace {

constexpr std::string_view kNoDevicesFit = "cannot allocate all claims";
constexpr std::string_view kDeviceFilterError = "running \"DynamicResources\" filter plugin: ";

// For the pod `app`: the devices it gets, or else n1's reason or the pod's message. A partial answer ends in " (?)".
std::string deviceVerdict(const std::string& yaml, std::string_view version, std::string_view gates = "") {
  World world(gpuCluster() + yaml, version, gates);
  const Transaction undo(world.cluster);
  const scheduler::Attempt attempt =
      scheduler::attemptAlone(world.scheduler, world.cluster, world.pod("app"), outcome::Detail::Full);
  const outcome::PodOutcome& pod = attempt.outcome;
  std::vector<Symbol> devices;
  for (const Edit& edit : attempt.decision.reservations) {
    const auto& claim = *api::as<api::ResourceClaim>(std::get<Put>(edit).object);
    for (const api::AllocatedDevice& result : claim.status.allocation->results) devices.push_back(result.id.device);
  }
  std::string text = join(devices, " ");
  if (pod.result == outcome::Result::Unschedulable) text = pod.diagnosis.nodeToStatus.values().at(0).message();
  if (pod.result == outcome::Result::Gated) text = pod.diagnosis.preEnqueueMsg;
  if (pod.result == outcome::Result::Error) {
    text = "Error: " + pod.message.substr(pod.message.starts_with(kDeviceFilterError) ? kDeviceFilterError.size() : 0);
  }
  return text + (pod.partial ? " (?)" : "");
}

std::string appAsking(const std::string& requests, std::string_view constraints = "") {
  return gpuClaim("c", requests, constraints) + podClaiming("app", "c");
}

std::string gpuWhere(std::string_view test) {
  return concat("selectors: [{cel: {expression: \"device.attributes['gpu.io'].", test, "\"}}]");
}

std::string taintRuleFor(std::string_view selectorField) {
  return concat("---\n{apiVersion: resource.k8s.io/v1beta2, kind: DeviceTaintRule, metadata: {name: rule}, spec: {",
                selectorField, "taint: {key: drain, effect: NoSchedule}}}\n");
}

TEST(DynamicResources, BacktracksToTheFirstFullAnswer) {
  const std::string yaml =
      gpuSlice("s", numberedGpus(4)) + appAsking(gpuRequest("a", "count: 2") + gpuRequest("b", gpuWhere("i == 0")));
  EXPECT_EQ(deviceVerdict(yaml, "1.34"), "d1 d2 d0");
  EXPECT_EQ(deviceVerdict(yaml, "1.36"), "d1 d2 d0");
}

TEST(DynamicResources, EachPodSeesTheDevicesOfThoseBefore) {
  World world(gpuCluster() + gpuSlice("s", numberedGpus(1)) + gpuClaim("one", gpuRequest("r")) +
              gpuClaim("two", gpuRequest("r")) + podClaiming("a", "one") + podClaiming("b", "two") +
              podClaiming("c", "one"));
  std::vector<std::string> nodes;
  for (const auto& pod : scheduler::scheduleAll(world.scheduler, world.cluster, outcome::Detail::Brief).pods) {
    nodes.push_back(pod.node.str());
  }
  EXPECT_EQ(nodes, (std::vector<std::string>{"n1", "", "n1"}));
}

TEST(DynamicResources, AWarningReachesEveryReplica) {
  const std::string requests = gpuRequest("a", "count: 15") + gpuRequest("b", "count: 16");
  World world(gpuCluster() + gpuSlice("s", numberedGpus(30)) + gpuClaim("one", requests) + gpuClaim("two", requests) +
              podClaiming("a", "one") + podClaiming("b", "two"));
  const outcome::Outcome result = scheduler::scheduleEach(world.scheduler, world.cluster, outcome::Detail::Brief);
  EXPECT_TRUE(result.pods.at(0).partial);
  EXPECT_TRUE(result.pods.at(1).partial);
}

TEST(DynamicResources, PoolsOfOneNameWithCountersArePartialUntil137) {
  const std::string card =
      gpuSlice("counters", "", "nodeName: n1, sharedCounters: [{name: card, counters: {m: {value: 4}}}]");
  const std::string other = join(split(join(split(card, "gpu.io"), "other.io"), "name: counters"), "name: others");
  const std::string yaml = card + other +
                           gpuSlice("s", numberedGpus(1), "nodeName: n1", "name: q, resourceSliceCount: 1") +
                           appAsking(gpuRequest("r"));
  EXPECT_EQ(deviceVerdict(yaml, "1.36"), "d0 (?)");
  EXPECT_EQ(deviceVerdict(yaml, "1.37"), "d0");
}

TEST(DynamicResources, PostFilterIsSilentFrom137) {
  const auto postFilterMsg = [](std::string_view version) {
    World world(gpuCluster() + appAsking(gpuRequest("r")), version);
    return scheduler::scheduleEach(world.scheduler, world.cluster, outcome::Detail::Brief)
        .pods.at(0)
        .diagnosis.postFilterMsg;
  };
  EXPECT_TRUE(postFilterMsg("1.36").starts_with("still not schedulable, preemption: "));
  EXPECT_TRUE(postFilterMsg("1.37").starts_with("preemption: "));
}

TEST(DynamicResources, ClaimsBefore134AreNeverSilentlyIgnored) {
  const std::string yaml = gpuSlice("s", numberedGpus(1)) + appAsking(gpuRequest("r"));
  EXPECT_EQ(deviceVerdict(yaml, "1.33"), " (?)");
  EXPECT_EQ(deviceVerdict(yaml, "1.33", "DynamicResourceAllocation=true"), "d0 (?)");
  EXPECT_EQ(deviceVerdict(yaml, "1.34"), "d0");
}

TEST(DynamicResources, TheOwnerMessageChangesIn136) {
  const std::string yaml = gpuClaim("c", gpuRequest("r")) + R"(---
{kind: Pod, metadata: {name: app}, spec: {resourceClaims: [{name: e, resourceClaimTemplateName: t}]},
 status: {resourceClaimStatuses: [{name: e, resourceClaimName: c}]}})";
  EXPECT_EQ(deviceVerdict(yaml, "1.35"),
            "ResourceClaim default/c was not created for pod default/app (pod is not owner)");
  EXPECT_EQ(deviceVerdict(yaml, "1.36"),
            "ResourceClaim default/c was not created for Pod default/app (Pod is not owner)");
}

TEST(DynamicResources, SelectorErrorsNameTheDeviceFrom137) {
  const std::string yaml = gpuSlice("s", numberedGpus(1)) + appAsking(gpuRequest("r", gpuWhere("x")));
  EXPECT_EQ(deviceVerdict(yaml, "1.36"), "Error: claim default/c: selector #0: CEL runtime error: no such key: x");
  EXPECT_EQ(
      deviceVerdict(yaml, "1.37"),
      "Error: claim default/c: selector #0 on device gpu.io/p/d0: CEL runtime error: no such key: x. consider using "
      "CEL optional chaining (.? followed by orValue()) or guarding the check with has() for optional fields");
}

TEST(DynamicResources, UnknownCelIsAPartialError) {
  EXPECT_EQ(deviceVerdict(gpuSlice("s", numberedGpus(1)) + appAsking(gpuRequest("r", gpuWhere("i.reverse()"))), "1.35"),
            "Error: claim default/c: selector #0: CEL is not modelled: the function reverse() (?)");
}

TEST(DynamicResources, AllocatedClaimsBreakTheScoreUntil1356And1362) {
  const std::string yaml = gpuSlice("s", numberedGpus(2), "allNodes: true") + allocatedGpuClaim("old", "d0") +
                           gpuClaim("c", gpuRequest("r")) + podClaiming("app", "old c");
  for (const char* version : {"1.35.5", "1.36.1"}) {
    EXPECT_EQ(deviceVerdict(yaml, version),
              "Error: running Score plugins: plugin \"DynamicResources\" failed with: number of "
              "allocations 1 is smaller than number of claims");
  }
  EXPECT_EQ(deviceVerdict(yaml, "1.35.6"), "d0 d1");
  EXPECT_EQ(deviceVerdict(yaml, "1.36.2"), "d0 d1");
}

TEST(DynamicResources, CountingEndsAHopelessSearch) {
  const auto oneTooMany = [](int devices) {
    return gpuSlice("s", numberedGpus(devices)) + appAsking(gpuRequest("a", concat("count: ", devices / 2)) +
                                                            gpuRequest("b", concat("count: ", devices / 2 + 1)));
  };
  EXPECT_EQ(deviceVerdict(oneTooMany(8), "1.35"), kNoDevicesFit);
  // The real allocator would run out of time on this one, and say so.
  EXPECT_EQ(deviceVerdict(oneTooMany(30), "1.35"), concat(kNoDevicesFit, " (?)"));
}

TEST(DynamicResources, ASearchThatIsCutShortIsATimeout) {
  // The one answer is the last of 30 million choices for the first request.
  const std::string yaml =
      gpuSlice("s", numberedGpus(30)) +
      appAsking(gpuRequest("a", "count: 10") + gpuRequest("b", "count: 20, " + gpuWhere("i < 20")));
  EXPECT_EQ(deviceVerdict(yaml, "1.35"), "timed out trying to allocate devices (?)");
  EXPECT_EQ(deviceVerdict(yaml, "1.36"), "Error: node n1: timed out trying to allocate devices (?)");
}

TEST(DynamicResources, TaintsApplyFrom136AndRulesFrom137) {
  const std::string slice = gpuSlice("s",
                                     "{name: d0, taints: [{key: ecc, effect: NoExecute}]},"
                                     "{name: d1, taints: [{key: note, effect: None}]}, {name: d2}");
  EXPECT_EQ(deviceVerdict(slice + appAsking(gpuRequest("r")), "1.35"), "d0");
  EXPECT_EQ(deviceVerdict(slice + appAsking(gpuRequest("r")), "1.36"), "d1");
  EXPECT_EQ(deviceVerdict(slice + appAsking(gpuRequest("r", "tolerations: [{key: ecc, operator: Exists}]")), "1.36"),
            "d0");

  const std::string oneDevice = slice + taintRuleFor("deviceSelector: {device: d1}, ") + appAsking(gpuRequest("r"));
  EXPECT_EQ(deviceVerdict(oneDevice, "1.36"), "d1");
  EXPECT_EQ(deviceVerdict(oneDevice, "1.37"), "d2");

  const std::string noSelector = slice + taintRuleFor("") + appAsking(gpuRequest("r"));
  EXPECT_EQ(deviceVerdict(noSelector, "1.37.0"), kNoDevicesFit);
  EXPECT_EQ(deviceVerdict(noSelector, "1.37.1"), "d1");
}

TEST(DynamicResources, AllOfAnIncompletePoolOnlyRejectsTheNodeFrom138) {
  const std::string yaml = gpuSlice("s", numberedGpus(1), "nodeName: n1", "name: p, resourceSliceCount: 2") +
                           appAsking(gpuRequest("r", "allocationMode: All"));
  const std::string text =
      "claim default/c, request r: asks for all devices, but resource pool gpu.io/p is currently being updated";
  EXPECT_EQ(deviceVerdict(yaml, "1.37"), "Error: " + text);
  EXPECT_EQ(deviceVerdict(yaml, "1.38"), text + " (?)");
}

TEST(DynamicResources, AllAsALaterAlternativeIsUncertainUntil136) {
  const std::string yaml =
      gpuSlice("s", numberedGpus(2)) + appAsking(
                                           "{name: r, firstAvailable: [{name: a, deviceClassName: gpu, count: 3},"
                                           "{name: b, deviceClassName: gpu, allocationMode: All}]}");
  EXPECT_EQ(deviceVerdict(yaml, "1.35"), "d0 d1 (?)");
  EXPECT_EQ(deviceVerdict(yaml, "1.36"), "d0 d1");
}

std::string partitionOf(std::string_view name, int size, std::string_view fields = "") {
  return concat("{name: ", name, ", consumesCounters: [{counterSet: card, counters: {memory: {value: ", size, "}}}], ",
                fields, "},");
}

std::string partitionedCard(const std::string& devices, std::string_view counterReach = "nodeName: n1") {
  constexpr std::string_view kPool = "name: p, resourceSliceCount: 2";
  return gpuSlice("counters", "",
                  concat(counterReach, ", sharedCounters: [{name: card, counters: {memory: {value: 4}}}]"), kPool) +
         gpuSlice("devices", devices, "nodeName: n1", kPool);
}

TEST(DynamicResources, PartitionsShareCountersFrom136) {
  const std::string card = partitionedCard(partitionOf("whole", 4) + partitionOf("left", 2) + partitionOf("right", 2));
  EXPECT_EQ(deviceVerdict(card + appAsking(gpuRequest("r")), "1.35"), kNoDevicesFit);
  EXPECT_EQ(deviceVerdict(card + appAsking(gpuRequest("r")), "1.36"), "whole");
  EXPECT_EQ(deviceVerdict(card + appAsking(gpuRequest("r", "count: 2")), "1.36"), "left right");
  EXPECT_EQ(deviceVerdict(card + allocatedGpuClaim("old", "left") + appAsking(gpuRequest("r")), "1.36"), "right");
  EXPECT_EQ(deviceVerdict(card + allocatedGpuClaim("old", "whole") + appAsking(gpuRequest("r")), "1.36"),
            kNoDevicesFit);
  EXPECT_EQ(
      deviceVerdict(partitionedCard(partitionOf("whole", 4), "nodeName: n2") + appAsking(gpuRequest("r")), "1.37"),
      "whole");
}

TEST(DynamicResources, IncompleteCountersOfOtherNodesStopAllUntil137) {
  const std::string yaml =
      gpuSlice("s", numberedGpus(1)) +
      gpuSlice("far", "", "nodeName: gone, sharedCounters: [{name: card}]", "name: q, resourceSliceCount: 2") +
      appAsking(gpuRequest("r", "allocationMode: All"));
  EXPECT_TRUE(deviceVerdict(yaml, "1.36").ends_with("resource pool gpu.io/q is currently being updated"));
  EXPECT_EQ(deviceVerdict(yaml, "1.37"), "d0");
}

TEST(DynamicResources, SharedPartitionsHoldCountersFrom1362) {
  const std::string yaml =
      partitionedCard(partitionOf("whole", 4, "allowMultipleAllocations: true, capacity: {slots: {value: 1}}") +
                      partitionOf("left", 2)) +
      allocatedGpuClaim("old", "whole", "shareID: x, consumedCapacity: {slots: 1}") + appAsking(gpuRequest("r"));
  EXPECT_EQ(deviceVerdict(yaml, "1.36.1"), "left");
  EXPECT_EQ(deviceVerdict(yaml, "1.36.2"), kNoDevicesFit);
}

constexpr std::string_view kPartitionGates =
    "DRAPartitionableDevices=true,DRADeviceTaints=true,DRAConsumableCapacity=true";

TEST(DynamicResources, ARefusedPartitionKeepsItsCountersUntil1363) {
  const std::string tainted =
      partitionedCard(partitionOf("whole", 4, "taints: [{key: ecc, effect: NoSchedule}]") + partitionOf("left", 2)) +
      appAsking(gpuRequest("r"));
  const std::string unmatched =
      partitionedCard(partitionOf("whole", 4) + partitionOf("left", 2, "attributes: {i: {int: 0}}")) +
      appAsking(gpuRequest("r"), "{matchAttribute: gpu.io/i}");
  for (const std::string& yaml : {tainted, unmatched}) {
    EXPECT_EQ(deviceVerdict(yaml, "1.35", kPartitionGates), kNoDevicesFit);
    EXPECT_EQ(deviceVerdict(yaml, "1.36.2"), kNoDevicesFit);
    EXPECT_EQ(deviceVerdict(yaml, "1.36.3"), "left");
  }
}

TEST(DynamicResources, ASharedPartitionThatIsGivenBackKeepsItsCountersUntil1363) {
  const std::string yaml = partitionedCard(partitionOf("whole", 4, "allowMultipleAllocations: true") +
                                           partitionOf("left", 2) + partitionOf("right", 2)) +
                           appAsking(gpuRequest("r", "count: 2"));
  EXPECT_EQ(deviceVerdict(yaml, "1.36.2"), kNoDevicesFit);
  EXPECT_EQ(deviceVerdict(yaml, "1.36.3"), "left right");
}

TEST(DynamicResources, APartitionSharedWithoutCapacityDrawsCountersOnceFrom137) {
  const std::string yaml = partitionedCard(partitionOf("whole", 4, "allowMultipleAllocations: true")) +
                           allocatedGpuClaim("old", "whole", "shareID: x") + appAsking(gpuRequest("r"));
  EXPECT_EQ(deviceVerdict(yaml, "1.36"), kNoDevicesFit);
  EXPECT_EQ(deviceVerdict(yaml, "1.37"), "whole");
}

TEST(DynamicResources, AShareOfZeroOfAPartitionIsPartialUntil1363) {
  const std::string yaml =
      partitionedCard(partitionOf("whole", 4, "allowMultipleAllocations: true, capacity: {m: {value: 1}}")) +
      appAsking(gpuRequest("r", "capacity: {requests: {m: 0}}"));
  EXPECT_EQ(deviceVerdict(yaml, "1.36.2"), "whole (?)");
  EXPECT_EQ(deviceVerdict(yaml, "1.36.3"), "whole");
}

TEST(DynamicResources, ANodeThatALeakRejectedIsSearchedAgain) {
  // Each request of `picky` loses counters to the tainted device, until `tolerant` has taken that.
  const std::string devices =
      partitionOf("bad", 1, "taints: [{key: ecc, effect: NoSchedule}]") + partitionOf("d1", 1) + partitionOf("d2", 2);
  const std::string two = gpuRequest("a") + gpuRequest("b");
  World world(gpuCluster() + partitionedCard(devices) + gpuClaim("one", two) +
                  gpuClaim("two", gpuRequest("r", "tolerations: [{operator: Exists}]")) + podClaiming("picky", "one") +
                  podClaiming("tolerant", "two") + podClaiming("twin", "one"),
              "1.36.2");
  const outcome::Outcome result = scheduler::scheduleAll(world.scheduler, world.cluster, outcome::Detail::Brief);
  EXPECT_EQ(result.pods.at(2).node.str(), "n1");
}

TEST(DynamicResources, RequestsThatCrashTheSchedulerArePartial) {
  const std::string all = partitionedCard(partitionOf("whole", 4)) + appAsking(gpuRequest("r", "allocationMode: All"));
  EXPECT_EQ(deviceVerdict(all, "1.35.5", kPartitionGates), "whole (?)");
  EXPECT_EQ(deviceVerdict(all, "1.35.6", kPartitionGates), "whole");
  EXPECT_EQ(deviceVerdict(all, "1.36.1"), "whole (?)");
  EXPECT_EQ(deviceVerdict(all, "1.36.2"), "whole");

  const std::string twice =
      gpuSlice("s", "{name: d0, allowMultipleAllocations: true}") + appAsking(gpuRequest("r", "count: 2"));
  EXPECT_EQ(deviceVerdict(twice, "1.34", kPartitionGates), "d0 d0 (?)");
  EXPECT_EQ(deviceVerdict(twice, "1.35", kPartitionGates), "d0 d0");
}

TEST(DynamicResources, TheFirstDeviceOfASliceMustHaveRoomTooIn134) {
  const std::string yaml =
      gpuSlice("s", "{name: small, capacity: {m: {value: 1}}}, {name: big, capacity: {m: {value: 2}}}") +
      appAsking(gpuRequest("r", "capacity: {requests: {m: 2}}"));
  EXPECT_EQ(deviceVerdict(yaml, "1.34", kPartitionGates), kNoDevicesFit);
  EXPECT_EQ(deviceVerdict(yaml, "1.35", kPartitionGates), "big");
}

TEST(DynamicResources, AllMeetsAConstraintBeforeItRunsOutOfCapacity) {
  const std::string yaml =
      gpuSlice("s",
               "{name: d0, allowMultipleAllocations: true, attributes: {i: {int: 0}}, capacity: {m: {value: 1}}}") +
      appAsking(gpuRequest("a") + gpuRequest("b", "allocationMode: All"), "{distinctAttribute: gpu.io/i}");
  EXPECT_EQ(deviceVerdict(yaml, "1.36"),
            "Error: claim default/c, request b: cannot add device gpu.io/p/d0 because a claim constraint would not be "
            "satisfied");
}

std::string sharedGpuWith(std::string_view policy, std::string_view used) {
  return gpuSlice("s",
                  concat("{name: d0, allowMultipleAllocations: true, capacity: {memory: {value: 10, requestPolicy: {",
                         policy, "}}}}")) +
         allocatedGpuClaim("old", "d0", concat("shareID: x, consumedCapacity: {memory: ", used, '}'));
}

std::string appAskingCapacity(std::string_view requests) {
  return appAsking(gpuRequest("r", concat("capacity: {requests: {", requests, "}}")));
}

TEST(DynamicResources, CapacityIsConsumedFrom136) {
  EXPECT_EQ(deviceVerdict(sharedGpuWith("", "6") + appAskingCapacity("memory: 4"), "1.35"),
            concat(kNoDevicesFit, " (?)"));
  EXPECT_EQ(deviceVerdict(sharedGpuWith("", "6") + appAskingCapacity("memory: 4"), "1.36"), "d0");
  EXPECT_EQ(deviceVerdict(sharedGpuWith("", "6") + appAskingCapacity("memory: 5"), "1.36"), kNoDevicesFit);
  EXPECT_EQ(deviceVerdict(sharedGpuWith("", "1") + appAskingCapacity(""), "1.36"), kNoDevicesFit);
  EXPECT_EQ(deviceVerdict(sharedGpuWith("default: 2", "1") + appAskingCapacity(""), "1.36"), "d0");
  EXPECT_EQ(deviceVerdict(sharedGpuWith("validValues: [2, 5]", "6") + appAskingCapacity("memory: 3"), "1.36"),
            kNoDevicesFit);
}

TEST(DynamicResources, CapacityStepsMayBeFractionsFrom137) {
  const std::string yaml =
      sharedGpuWith("validRange: {min: 500m, step: 500m}", "8500m") + appAskingCapacity("memory: 1200m");
  EXPECT_EQ(deviceVerdict(yaml, "1.36"), kNoDevicesFit);
  EXPECT_EQ(deviceVerdict(yaml, "1.37"), "d0");
}

TEST(DynamicResources, CapacityMayCarryTheDriverFrom138) {
  const std::string yaml = sharedGpuWith("", "1") + appAskingCapacity("gpu.io/memory: 1");
  EXPECT_EQ(deviceVerdict(yaml, "1.37"), kNoDevicesFit);
  EXPECT_EQ(deviceVerdict(yaml, "1.38"), "d0");
}

TEST(DynamicResources, ASharedDeviceIsNeverExclusiveFrom138) {
  const std::string yaml =
      gpuSlice("s", numberedGpus(1)) + allocatedGpuClaim("old", "d0", "shareID: x") + appAsking(gpuRequest("r"));
  EXPECT_EQ(deviceVerdict(yaml, "1.37"), "d0");
  EXPECT_EQ(deviceVerdict(yaml, "1.38"), kNoDevicesFit);
}

TEST(DynamicResources, DistinctAttributeSeesEveryDeviceFrom137) {
  const std::string yaml = gpuSlice("s", numberedGpus(2) + "{name: twin, attributes: {i: {int: 0}}}") +
                           appAsking(gpuRequest("r", "count: 3"), "{distinctAttribute: gpu.io/i}");
  EXPECT_EQ(deviceVerdict(yaml, "1.36"), "d0 d1 twin");
  EXPECT_EQ(deviceVerdict(yaml, "1.37"), kNoDevicesFit);
}

std::string gpuOn(std::string_view name, int card, int numa) {
  return concat("{name: ", name, ", attributes: {card: {int: ", card, "}, numa: {int: ", numa, "}}},");
}

TEST(DynamicResources, DistinctAttributeForgetsOnARetreatUntil137) {
  const std::string yaml = gpuSlice("s", gpuOn("d0", 0, 0) + gpuOn("wanted", 1, 1) + gpuOn("twin", 0, 0)) +
                           appAsking(gpuRequest("a", "count: 2") + gpuRequest("b", gpuWhere("numa == 1")),
                                     "{distinctAttribute: gpu.io/card}");
  EXPECT_EQ(deviceVerdict(yaml, "1.36"), "d0 twin wanted");
  EXPECT_EQ(deviceVerdict(yaml, "1.37"), kNoDevicesFit);
}

TEST(DynamicResources, DistinctAttributeForgetsWhenALaterConstraintRefusesUntil137) {
  const auto constrained = [](std::string_view constraints) {
    return gpuSlice("s", gpuOn("d0", 0, 0) + gpuOn("far", 1, 1) + gpuOn("twin", 0, 0)) +
           appAsking(gpuRequest("r", "count: 2"), constraints);
  };
  const std::string distinctFirst = constrained("{distinctAttribute: gpu.io/card}, {matchAttribute: gpu.io/numa}");
  EXPECT_EQ(deviceVerdict(distinctFirst, "1.36"), "d0 twin");
  EXPECT_EQ(deviceVerdict(distinctFirst, "1.37"), kNoDevicesFit);
  EXPECT_EQ(deviceVerdict(constrained("{matchAttribute: gpu.io/numa}, {distinctAttribute: gpu.io/card}"), "1.36"),
            kNoDevicesFit);
}

TEST(DynamicResources, DevicesThatBindLateComeLastFrom136) {
  const std::string late =
      gpuSlice("a", "{name: late, bindingConditions: [Attached]}", "nodeName: n1", "name: a, resourceSliceCount: 1");
  EXPECT_EQ(deviceVerdict(late + appAsking(gpuRequest("r")), "1.35"), kNoDevicesFit);
  EXPECT_EQ(deviceVerdict(late + appAsking(gpuRequest("r")), "1.36"), "late");
  EXPECT_EQ(deviceVerdict(late + gpuSlice("s", numberedGpus(1)) + appAsking(gpuRequest("r")), "1.36"), "d0");

  const std::string failed =
      allocatedGpuClaim(
          "c", "d0", "bindingConditions: [Attached], bindingFailureConditions: [Broken]",
          "devices: [{driver: gpu.io, pool: p, device: d0, conditions: [{type: Broken, status: 'True'}]}]") +
      podClaiming("app", "c");
  EXPECT_EQ(deviceVerdict(failed, "1.35"), "d0");
  EXPECT_EQ(deviceVerdict(failed, "1.36"), "resourceclaim not available on the node");
}

std::string appRequesting(std::string_view resource, int main, int init = 0) {
  const auto container = [&](int count) {
    return concat("[{name: c, resources: {requests: {", resource, ": ", count, "}}}]");
  };
  return concat("---\n{kind: Pod, metadata: {name: app}, spec: {containers: ", container(main),
                ", initContainers: ", container(init), "}}\n");
}

TEST(DynamicResources, ClassesStandForExtendedResourcesFrom136) {
  const std::string slice = gpuSlice("s", numberedGpus(3));
  EXPECT_EQ(deviceVerdict(slice + appRequesting("gpu.io/card", 2), "1.35"), "Insufficient gpu.io/card");
  EXPECT_EQ(deviceVerdict(slice + appRequesting("gpu.io/card", 2), "1.36"), "d0 d1");
  EXPECT_EQ(deviceVerdict(slice + appRequesting("gpu.io/card", 4), "1.36"), kNoDevicesFit);
  EXPECT_EQ(deviceVerdict(slice + appRequesting("deviceclass.resource.kubernetes.io/gpu", 1), "1.36"), "d0");
  EXPECT_EQ(deviceVerdict(slice + appRequesting("gpu.io/card", 2, 3), "1.36"), "d0 d1 d2");
  EXPECT_EQ(deviceVerdict(slice + appRequesting("gpu.io/card", 2, 3), "1.34", "DRAExtendedResource=true"),
            kNoDevicesFit);
}

TEST(DynamicResources, MostAllocatedCountsDevices) {
  World world(gpuCluster() + gpuSlice("s1", numberedGpus(4)) + allocatedGpuClaim("old", "d0") +
                  gpuSlice("s2", numberedGpus(4), "nodeName: n2", "name: q, resourceSliceCount: 1") +
                  appRequesting("gpu.io/card", 1) + R"(---
apiVersion: kubescheduler.config.k8s.io/v1
kind: KubeSchedulerConfiguration
profiles:
- plugins: {score: {disabled: [{name: "*"}], enabled: [{name: NodeResourcesFit}]}}
  pluginConfig:
  - {name: NodeResourcesFit, args: {scoringStrategy: {type: MostAllocated, resources: [{name: gpu.io/card, weight: 1}]}}}
)",
              "1.36");
  const auto scores = scheduler::scheduleEach(world.scheduler, world.cluster, outcome::Detail::Full).pods.at(0).scores;
  EXPECT_EQ(scores.values().at(0).total, 50);
  EXPECT_EQ(scores.values().at(1).total, 25);
}

}  // namespace
}  // namespace ksched::test

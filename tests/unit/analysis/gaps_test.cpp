#include "analysis/gaps/gaps.h"

#include <gtest/gtest.h>

#include <string>
#include <utility>
#include <vector>

#include "support/world.h"

namespace ksched::analysis {
namespace {

// What the gaps of pod p say before their commands, given a running node, system pods and `more`.
std::string gapsOfPod(std::string_view spec, std::string_view more, outcome::PodOutcome answer = {}) {
  const std::string yaml = concat(R"(kind: List
items:
- {kind: Node, metadata: {name: n1, uid: u}, status: {nodeInfo: {kubeletVersion: v1.34.3}}}
- {kind: Pod, metadata: {name: dns, namespace: kube-system, uid: u}, spec: {nodeName: n1}}
- {kind: Pod, metadata: {name: p, uid: u}, spec: {)",
                                  spec, "}}\n", more);
  const test::World world(yaml);
  answer.result = outcome::Result::Unschedulable;
  std::string text;
  for (const Warning& gap : Gaps(world.snapshot).affecting(world.cluster, world.cluster.pod(world.pod("p")), answer)) {
    text += gap.message.substr(0, gap.message.find_first_of(",;"));
  }
  return text;
}

TEST(Gaps, FollowAClaimToTheFirstKindThatIsMissing) {
  const std::string volume = "volumes: [{name: v, persistentVolumeClaim: {claimName: c}}]";
  const std::string bound = "- {kind: PersistentVolumeClaim, metadata: {name: c}, spec: {volumeName: v}}\n";
  const std::string unbound = "- {kind: PersistentVolumeClaim, metadata: {name: c}, spec: {storageClassName: s}}\n";
  const std::string csiNode = "- {kind: CSINode, metadata: {name: n1}}\n";
  const std::string storageClass = "- {kind: StorageClass, metadata: {name: s}, provisioner: d}\n";
  for (const auto& [more, lacking] : std::vector<std::pair<std::string, std::string>>{
           {"", "PersistentVolumeClaim"},
           {"- {kind: PersistentVolumeClaim, metadata: {name: c, namespace: other}}\n", "PersistentVolumeClaim"},
           {"- {kind: PersistentVolumeClaim, metadata: {name: other}}\n", ""},
           {"---\n{apiVersion: v1, kind: PersistentVolumeClaimList, items: []}\n", ""},
           {csiNode, ""},
           {bound + csiNode, "PersistentVolume"},
           {bound + "- {kind: PersistentVolume, metadata: {name: v}}\n", "CSINode"},
           {unbound, "StorageClass"},
           {unbound + storageClass + csiNode, ""},
           {unbound + storageClass + csiNode +
                "- {kind: CSIDriver, metadata: {name: d}, spec: {storageCapacity: true}}\n",
            "CSIStorageCapacity"},
       }) {
    EXPECT_EQ(gapsOfPod(volume, more), lacking.empty() ? "" : concat("the input lacks ", lacking, " objects")) << more;
  }
}

TEST(Gaps, TouchOnlyThePodsThatReadWhatIsMissing) {
  EXPECT_EQ(gapsOfPod("", ""), "");
  EXPECT_EQ(gapsOfPod("", "", {.preemption = outcome::Preemption()}), "the input lacks PodDisruptionBudget objects");
  EXPECT_EQ(gapsOfPod("resourceClaims: [{name: gpu, resourceClaimName: c}]", ""),
            "the input lacks ResourceClaim objects");
  const std::string affinity =
      "affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{namespaceSelector: {matchLabels: {a: "
      "b}}}]}}";
  EXPECT_EQ(gapsOfPod(affinity, ""), "the input lacks Namespace objects");
  EXPECT_EQ(gapsOfPod(affinity, "- {kind: Namespace, metadata: {name: default}}\n"), "");
  EXPECT_EQ(gapsOfPod("", "- {kind: Pod, metadata: {name: q, uid: u}, spec: {nodeName: n2}}\n"),
            "pods run on 1 node that the input lacks: n2");
}

}  // namespace
}  // namespace ksched::analysis

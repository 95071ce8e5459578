#include <array>
#include <string>
#include <string_view>

#include "api/snapshot.h"
#include "base/input_error.h"
#include "base/json_string.h"
#include "base/text.h"
#include "base/warning.h"
#include "doc/json_text.h"
#include "fuzz/fuzz.h"
#include "load/load.h"
#include "release/release.h"
#include "release/version.h"
#include "scheduler/config/configured.h"
#include "scheduler/configure.h"
#include "world/scenario.h"

namespace {

// A full node, and a pod that each program has to decide on.
constexpr std::string_view kCluster = R"(
{apiVersion: v1, kind: Node, metadata: {name: a-vmss000000, uid: a, labels: {eks.amazonaws.com/nodegroup: a}},
 status: {allocatable: {cpu: 1, memory: 1Gi, pods: 9}, capacity: {cpu: 1, memory: 1Gi, pods: 9}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: runs, uid: r}, spec: {nodeName: a-vmss000000, containers: [{name: c, resources: {requests: {cpu: 1}}}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: waits, uid: w}, spec: {containers: [{name: c, resources: {requests: {cpu: 1}}}]}}
---
)";

constexpr std::string_view kGroup = R"(
{apiVersion: v1, kind: ConfigMap, metadata: {name: cluster-autoscaler-status, namespace: kube-system},
 data: {status: "nodeGroups: [{name: a, health: {maxSize: 3, cloudProviderTarget: 1}}, {name: a-vmss, health: {maxSize: 3}}]"}}
---
)";

// The first byte of the input picks one, and the rest stands in the place of each @.
const auto kPlaces = std::to_array<std::string>({
    "{apiVersion: v1, kind: ConfigMap, metadata: {name: cluster-autoscaler-status, namespace: kube-system}, data: "
    "{status: @}}",
    ksched::concat(kGroup, R"({apiVersion: apps/v1, kind: Deployment, metadata: {name: ca, uid: c},
        spec: {template: {spec: {containers: [{name: c, image: cluster-autoscaler, command: [sh, @]}]}}}})"),
    ksched::concat(kGroup, R"({apiVersion: apps/v1, kind: Deployment, metadata: {name: ca, uid: c},
        spec: {template: {spec: {containers: [{name: c, image: cluster-autoscaler, args: [--expander=priority]}]}}}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: cluster-autoscaler-priority-expander}, data: {priorities: @}})"),
    ksched::concat(kGroup,
                   R"({apiVersion: cluster.x-k8s.io/v1beta1, kind: MachineDeployment, metadata: {name: m, annotations: {
        cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "3", capacity.cluster-autoscaler.kubernetes.io/cpu: "2",
        capacity.cluster-autoscaler.kubernetes.io/memory: 1Gi, capacity.cluster-autoscaler.kubernetes.io/maxPods: @,
        capacity.cluster-autoscaler.kubernetes.io/labels: @, capacity.cluster-autoscaler.kubernetes.io/taints: @}}})"),
    R"({apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: p}, spec: {template: {spec: {nodeClassRef: {kind: EC2NodeClass, name: c},
        requirements: [{key: karpenter.k8s.aws/instance-cpu, operator: Gt, values: [@]}]}}}}
---
{apiVersion: karpenter.k8s.aws/v1, kind: EC2NodeClass, metadata: {name: c}, spec: {kubelet: {evictionHard: {memory.available: @}}}}
---
{InstanceTypes: [{InstanceType: @, VCpuInfo: {DefaultVCpus: 8}, MemoryInfo: {SizeInMiB: 8192}}]})",
    R"({apiVersion: kueue.x-k8s.io/v1beta2, kind: ClusterQueue, metadata: {name: q}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: kueue-manager-config}, data: {controller_manager_config.yaml: @}})",
    R"({apiVersion: scheduling.volcano.sh/v1beta1, kind: Queue, metadata: {name: default}}
---
{apiVersion: batch.volcano.sh/v1alpha1, kind: Job, metadata: {name: j}, spec: {tasks: [{replicas: 2, template: {spec: {containers: [{name: c, image: i}]}}}]}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: volcano-scheduler-configmap}, data: {volcano-scheduler.conf: @}})",
    R"({apiVersion: v1, kind: Namespace, metadata: {name: default, uid: d, annotations: {openshift.io/node-selector: @}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: new, annotations: {helm.sh/hook: @}}, spec: {containers: [{name: c, image: i}]}})",
});

}  // namespace

// Whatever text a program's settings hold, the world comes to rest or the input is refused.
void ksched::fuzz::checkInput(std::string_view input) {
  if (input.empty()) return;
  std::string text(input.substr(1));
  doc::repairUtf8(text);
  std::string quoted;
  appendJsonString(quoted, text);
  const std::string& place = kPlaces.at(static_cast<unsigned char>(input[0]) % kPlaces.size());
  try {
    const api::Snapshot snapshot = load::loadText(concat(kCluster, join(split(place, "@"), quoted)), "input");
    const release::Release release(release::Version{35, 0});
    Warnings warnings;
    world::Scenario scenario(snapshot, release, {}, warnings);
    const scheduler::Scheduler scheduler = scheduler::configure(nullptr, scenario.cluster(), release, {}, warnings);
    require(!scenario.run({.scheduler = &scheduler}).pods.empty(), "the waiting pod has no entry");
  } catch (const InputError&) {
    return;
  }
}

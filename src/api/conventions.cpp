#include "api/conventions.h"

#include <algorithm>
#include <array>

#include "api/object.h"
#include "api/symbol_map.h"
#include "api/well_known.h"
#include "api/workloads.h"
#include "base/lists.h"
#include "base/symbol.h"

namespace ksched::api {
namespace {

// A trailing * stands for any rest, and a leading one for any start.
bool matchesKey(std::string_view pattern, Symbol key) {
  if (pattern.ends_with('*')) return key.text().starts_with(pattern.substr(0, pattern.size() - 1));
  return pattern.starts_with('*') ? key.text().ends_with(pattern.substr(1)) : key == pattern;
}

// The first row that matches counts.
template <class Value, std::size_t kSize>
Value rowFor(const std::array<std::pair<std::string_view, Value>, kSize>& table, Symbol key) {
  const auto row = std::ranges::find_if(table, [key](const auto& one) { return matchesKey(one.first, key); });
  return row != table.end() ? row->second : Value();
}

using enum TaintRole;
constexpr auto kTaints = std::to_array<std::pair<std::string_view, TaintMeaning>>({
    {"node-role.kubernetes.io/control-plane", {ControlPlane}},
    {"node-role.kubernetes.io/controlplane", {ControlPlane}},
    {"node-role.kubernetes.io/master", {ControlPlane}},
    {"node-role.kubernetes.io/etcd", {ControlPlane}},
    {"node.kubernetes.io/unschedulable", {Cordon}},
    {"node.kubernetes.io/unreachable", {Unwell, "Ready", "See whether the machine is up, and its kubelet running."}},
    {"node.kubernetes.io/not-ready", {Unwell, "Ready", "Mend what its Ready condition names."}},
    {"node.kubernetes.io/memory-pressure",
     {Unwell, "MemoryPressure", "Find the pod that uses more memory than it asks for."}},
    {"node.kubernetes.io/disk-pressure", {Unwell, "DiskPressure", "Free its disk of old images and logs, or grow it."}},
    {"node.kubernetes.io/pid-pressure", {Unwell, "PIDPressure", "Find the pod that leaks processes."}},
    {"node.kubernetes.io/network-unavailable",
     {Unwell, "NetworkUnavailable", "See whether the network plugin runs there."}},
    {"node.cloudprovider.kubernetes.io/uninitialized",
     {Starting, "", "The cloud controller manager lifts that taint: see whether it runs."}},
    {"node.cloudprovider.kubernetes.io/shutdown", {Unwell, "Ready", "Start the machine."}},
    {"node.kubernetes.io/*", {Unwell, "Ready", "Mend the machine."}},
    {"NodeWithImpairedVolumes", {Unwell, "", "Detach the volumes that are stuck, or replace the machine."}},
    {"karpenter.sh/unregistered", {Starting, "", "Karpenter lifts that taint: see whether it runs."}},
    {"*not-ready", {Starting, "", "The agent that the taint names lifts it: see whether its pod runs there."}},
    {"*/uninitialized", {Starting, "", "The controller that the taint names lifts it: see whether it runs."}},
    {"readiness.k8s.io/*", {Starting, "", "The readiness controller lifts it once the node's condition holds."}},
    {"ToBeDeletedByClusterAutoscaler", {Leaving}},
    {"DeletionCandidateOfClusterAutoscaler", {Leaving}},
    {"karpenter.sh/disrupt*", {Leaving}},
    {"cloud.google.com/impending-node-termination", {Leaving}},
    {"eks.amazonaws.com/compute-type", {OnePodOnly}},
    {"virtual-kubelet.io/provider", {OnePodOnly}},
});

using Named = std::pair<std::string_view, std::string_view>;
constexpr auto kLabelOwners = std::to_array<Named>({
    {"karpenter.*", "Karpenter"},
    {"eks.amazonaws.com/*", "EKS"},
    {"alpha.eksctl.io/*", "eksctl"},
    {"k8s.amazonaws.com/*", "EKS"},
    {"cloud.google.com/*", "GKE"},
    {"kubernetes.azure.com/*", "AKS"},
    {"agentpool", "AKS"},
    {"kops.k8s.io/*", "kops"},
    {"nvidia.com/*", "NVIDIA's operator"},
    {"feature.node.kubernetes.io/*", "Node Feature Discovery"},
    {"*kubernetes.io/arch", "the kubelet"},
    {"*kubernetes.io/os", "the kubelet"},
    {"kubernetes.io/hostname", "the kubelet"},
    {"*/instance-type", "the cloud"},
    {"*/zone", "the cloud"},
    {"*/region", "the cloud"},
});

constexpr auto kGateOwners = std::to_array<Named>({
    {"kueue.x-k8s.io/*", "Kueue"},
    {"multiarch.openshift.io/*", "OpenShift's multiarch tuning operator"},
    {"volcano.sh/*", "Volcano"},
    {"scheduling.volcano.sh/*", "Volcano"},
    {"ApplicationAwareQuotaGate", "the Application Aware Quota operator"},
    {"gke.io/*", "GKE"},
    {"grove.io/*", "Grove"},
    {"leaderworkerset.sigs.k8s.io/*", "LeaderWorkerSet's controller"},
    {"org.instaslice/*", "InstaSlice"},
});

constexpr auto kPoolLabels = std::to_array<std::string_view>(
    {"karpenter.sh/nodepool", "eks.amazonaws.com/nodegroup", "alpha.eksctl.io/nodegroup-name",
     "cloud.google.com/gke-nodepool", "kubernetes.azure.com/agentpool", "agentpool", "kops.k8s.io/instancegroup",
     "doks.digitalocean.com/node-pool", "pool", "node-pool", "nodepool"});

bool hasTaintInRole(const Node& node, TaintRole role) {
  return std::ranges::any_of(*node.spec.taints,
                             [role](const Taint& taint) { return meaningOfTaint(taint.key).role == role; });
}

Symbol labelOrAnnotation(const Object& object, std::string_view name) {
  const Symbol key(name);
  return object.labels().contains(key) ? object.labels().get(key) : object.metadata.annotations->get(key);
}

}  // namespace

TaintMeaning meaningOfTaint(Symbol key) { return rowFor(kTaints, key); }
std::string_view ownerOfLabel(Symbol key) { return rowFor(kLabelOwners, key); }
std::string_view ownerOfGate(Symbol name) { return rowFor(kGateOwners, name); }

bool isPlatform(Symbol value) {
  constexpr std::array kPlatforms{"amd64", "arm64", "arm", "ppc64le", "s390x", "riscv64", "linux", "windows"};
  return contains(kPlatforms, value.text());
}

bool isPlatformLabel(Symbol key) {
  return matchesKey("*kubernetes.io/arch", key) || matchesKey("*kubernetes.io/os", key);
}

// Some installers label and cordon the node, and do not taint it. A node that is a worker too is one.
bool isControlPlane(const Node& node) {
  static const Symbol kRole("kubernetes.io/role"), kWorker("node-role.kubernetes.io/worker");
  const auto isMark = [](const auto& label) { return meaningOfTaint(label.first).role == ControlPlane; };
  const bool labelled =
      node.labels().get(kRole) == "master" || std::any_of(node.labels().begin(), node.labels().end(), isMark);
  return hasTaintInRole(node, ControlPlane) || (labelled && !node.labels().contains(kWorker));
}

bool isForOnePod(const Node& node) {
  return hasTaintInRole(node, OnePodOnly) || node.labels().get(Symbol("eks.amazonaws.com/compute-type")) == "fargate";
}

bool isDown(const Node& node) {
  const Condition* ready = findCondition(*node.status.conditions, "Ready");
  return (ready != nullptr && ready->status == "Unknown") ||
         std::ranges::any_of(*node.spec.taints, [](const Taint& taint) { return taint.key == kUnreachableTaintKey; });
}

Symbol poolOf(const Node& node) {
  for (const std::string_view key : kPoolLabels) {
    if (const Symbol* pool = node.labels().find(Symbol(key))) return *pool;
  }
  return {};
}

Symbol zoneOf(const Node& node) {
  return node.labels().get(node.labels().contains(kZoneLabel) ? kZoneLabel : kBetaZoneLabel);
}

Provider providerOf(const Node& node) {
  const std::string_view version = node.status.nodeInfo.kubeletVersion.text();
  if (version.find("-eks") != std::string_view::npos) return Provider::Eks;
  if (version.find("-gke") != std::string_view::npos) return Provider::Gke;
  for (const auto& [key, value] : node.labels()) {
    if (matchesKey("eks.amazonaws.com/*", key)) return Provider::Eks;
    if (matchesKey("cloud.google.com/gke-*", key)) return Provider::Gke;
    if (matchesKey("kubernetes.azure.com/*", key)) return Provider::Aks;
  }
  return Provider::Unknown;
}

std::string_view whyItMustStay(const Pod& pod) {
  const Symbol evictable = labelOrAnnotation(pod, "cluster-autoscaler.kubernetes.io/safe-to-evict");
  if (pod.metadata.controller() == nullptr) return "has no controller";
  if (evictable == "false" || labelOrAnnotation(pod, "karpenter.sh/do-not-disrupt") == "true" ||
      labelOrAnnotation(pod, "karpenter.sh/do-not-evict") == "true") {
    return "is marked to stay";
  }
  const auto isLocal = [](const Volume& volume) {
    return volume.emptyDir || volume.hostPath || volume.ephemeral.isSet();
  };
  return evictable != "true" && std::ranges::any_of(*pod.spec.volumes, isLocal) ? "has local data" : "";
}

std::string whoWouldUndo(const Object& object) {
  const auto mark = [&object](std::string_view name) { return labelOrAnnotation(object, name).text(); };
  const auto* daemons = as<DaemonSet>(&object);
  const auto& podLabels = daemons != nullptr ? daemons->spec.podTemplate.metadata.labels : object.metadata.labels;
  if (const Symbol service = podLabels->get(Symbol("svccontroller.k3s.cattle.io/svcname")); !service.empty()) {
    return concat("k3s makes it for the Service ", service, ": change that Service, or k3s undoes this.");
  }
  if (const OwnerReference* owner = object.metadata.controller(); owner != nullptr && owner->isCustom()) {
    return concat(owner->kind, ' ', owner->name, " owns it: change that too, or its operator undoes this.");
  }
  for (const std::string_view key : {"argocd.argoproj.io/tracking-id", "argocd.argoproj.io/instance"}) {
    const std::string_view application = mark(key).substr(0, mark(key).find(':'));
    if (!application.empty())
      return concat("Argo CD application ", application,
                    " owns it: change its source too, or the next sync undoes this.");
  }
  for (const auto& [key, kind] : {Named{"helm.toolkit.fluxcd.io/name", "HelmRelease"},
                                  Named{"kustomize.toolkit.fluxcd.io/name", "Kustomization"}}) {
    if (!mark(key).empty())
      return concat("Flux ", kind, ' ', mark(key), " owns it: change its source too, or Flux undoes this.");
  }
  std::string_view release = mark("meta.helm.sh/release-name");
  if (release.empty() && mark("app.kubernetes.io/managed-by") == "Helm") release = mark("app.kubernetes.io/instance");
  return release.empty()
             ? ""
             : concat("Helm release ", release, " owns it: change its values too, or the next upgrade undoes this.");
}

}  // namespace ksched::api

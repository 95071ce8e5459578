#include "actors/cluster_autoscaler/templates.h"

#include <algorithm>
#include <cmath>
#include <string_view>

#include "actors/controllers/daemon_pods.h"
#include "actors/scale_up/new_nodes.h"
#include "api/conventions.h"
#include "api/node_groups.h"
#include "api/object.h"
#include "api/pod_requests.h"
#include "api/quantity.h"
#include "api/resource_list.h"
#include "api/symbol_map.h"
#include "api/well_known.h"
#include "api/workloads.h"
#include "apiserver/api_server.h"
#include "base/lists.h"
#include "base/text.h"
#include "base/time.h"
#include "cluster/ids.h"
#include "cluster/occupancy.h"
#include "cluster/snapshot_time.h"

namespace ksched::cluster_autoscaler {

namespace {

bool hasTaint(const api::Node& node, std::string_view key) {
  return std::ranges::count(*node.spec.taints, Symbol(key), &api::Taint::key) > 0;
}

bool isReady(const Flags& flags, const api::Node& node) {
  const auto status = [&](std::string_view type, std::string_view otherwise) {
    const api::Condition* condition = api::findCondition(*node.status.conditions, type);
    return condition != nullptr ? condition->status.text() : otherwise;
  };
  if (status("Ready", "True") != "True" || status("DiskPressure", "") == "True" ||
      status("NetworkUnavailable", "") == "True" || api::isDown(node))
    return false;
  if (hasTaint(node, "node.kubernetes.io/not-ready") || hasTaint(node, "node.kubernetes.io/disk-pressure") ||
      hasTaint(node, "node.kubernetes.io/network-unavailable"))
    return false;
  const auto isGpu = [](const auto& entry) { return entry.first.text().ends_with("/gpu") && !entry.second.isZero(); };
  const bool awaitsGpu =
      node.labels().contains(flags.gpuLabel()) && std::ranges::none_of(*node.status.allocatable, isGpu);
  return node.spec.unschedulable ||
         (!awaitsGpu && std::ranges::none_of(*node.spec.taints,
                                             [&](const api::Taint& taint) { return flags.isStartupTaint(taint.key); }));
}

bool isGoodExample(const Cluster& cluster, const Flags& flags, const api::Node& node) {
  const api::Condition* ready = api::findCondition(*node.status.conditions, "Ready");
  const bool isSteady = ready == nullptr || !ready->lastTransitionTime ||
                        cluster.index<SnapshotTime>().since(ready->lastTransitionTime) > minutes(1);
  return isReady(flags, node) && isSteady && !node.spec.unschedulable &&
         !hasTaint(node, "ToBeDeletedByClusterAutoscaler");
}

Template fromMember(const Cluster& cluster, NodeId id) {
  Template made{cluster.node(id)};
  for (const Occupancy::Resident resident : cluster.occupancy(id).pods) {
    const api::Pod& pod = cluster.pod(resident.id);
    const bool comesWithNode =
        api::isTiedToNode(pod) || pod.metadata.annotations->contains(Symbol("kubernetes.io/config.mirror")) ||
        pod.metadata.annotations->get(Symbol("cluster-autoscaler.kubernetes.io/daemonset-pod")) == "true";
    if (comesWithNode && !pod.terminating()) made.pods.push_back(pod);
  }
  return made;
}

Template fromCloud(const api::NodeGroup& group, const api::NodeGroup::Template& stated) {
  Template made{.isFromCloud = true};
  api::Labels& labels = made.node.metadata.labels.edit() = stated.labels;
  for (const auto& [key, value] : group.spec.nodeSelector) labels[key] = value;
  for (const auto& [key, beta] :
       {std::pair(api::kZoneLabel, api::kBetaZoneLabel),
        {api::kRegionLabel, api::kBetaRegionLabel},
        {Symbol("node.kubernetes.io/instance-type"), Symbol("beta.kubernetes.io/instance-type")}}) {
    if (const Symbol value = labels.get(key); !value.empty()) labels[beta] = value;
  }
  made.node.spec.taints = stated.taints;
  made.node.status.capacity = stated.capacity;
  made.node.status.allocatable = stated.allocatable.empty() ? stated.capacity : stated.allocatable;
  // Clouds count a static kube-proxy.
  api::Pod& proxy = made.pods.emplace_back();
  proxy.metadata = {.name = Symbol("kube-proxy"), .ns = Symbol(api::kSystemNamespace)};
  proxy.metadata.ownerReferences.edit().push_back({Symbol("v1"), Symbol("Node"), group.metadata.name, {}, true});
  proxy.spec.containers.edit().push_back(
      {.name = proxy.metadata.name, .resources = {{{api::kCpu, api::Quantity::ofMillis(100)}}}});
  return made;
}

void addDaemons(const Cluster& cluster, bool all, Template& made) {
  for (const auto* set : cluster.all<api::DaemonSet>()) {
    api::Pod pod = scale_up::daemonPodOf(*set);
    const bool isThere =
        std::ranges::any_of(made.pods, [&](const api::Pod& other) { return other.isControlledBy(*set); });
    if (!isThere && (all || pod.spec.priorityClassName == "system-node-critical") &&
        controllers::daemonRunsOn(pod.spec, made.node, false, cluster.release()))
      made.pods.push_back(std::move(pod));
  }
}

api::Labels comparedLabels(const Flags& flags, api::Labels labels) {
  std::vector<std::string_view> ignored = flags.all("balancing-ignore-label");
  const auto ignore = [&](std::string_view keys) { std::ranges::copy(split(keys, " "), std::back_inserter(ignored)); };
  ignore(
      "kubernetes.io/hostname topology.kubernetes.io/zone topology.kubernetes.io/region "
      "failure-domain.beta.kubernetes.io/zone failure-domain.beta.kubernetes.io/region kops.k8s.io/instancegroup");
  if (flags.cloud() == "aws")
    ignore(
        "eks.amazonaws.com/nodegroup alpha.eksctl.io/nodegroup-name alpha.eksctl.io/instance-id "
        "k8s.amazonaws.com/eniConfig lifecycle topology.ebs.csi.aws.com/zone");
  if (flags.cloud() == "azure") ignore("agentpool kubernetes.azure.com/agentpool topology.disk.csi.azure.com/zone");
  if (flags.cloud() == "gce") ignore("topology.gke.io/zone");
  for (const std::string_view key : ignored) labels.erase(Symbol(key));
  return labels;
}

bool areClose(const api::Quantity& a, const api::Quantity& b, double share) {
  const auto [smaller, larger] = std::minmax({static_cast<double>(a.nanos()), static_cast<double>(b.nanos())});
  return larger - smaller <= larger * share;
}

template <class Share>
bool areClose(const api::ResourceList& a, const api::ResourceList& b, Share share) {
  return a.size() == b.size() && std::ranges::all_of(a, [&](const auto& entry) {
           return b.contains(entry.first) && areClose(entry.second, b.get(entry.first), share(entry.first));
         });
}

api::ResourceList freeOn(const Template& made, const release::Release& release) {
  api::ResourceList free = *made.node.status.allocatable;
  for (const api::Pod& pod : made.pods) {
    for (const auto& [name, amount] : api::podRequests(pod, release)) free[name] -= amount;
  }
  return free;
}

}  // namespace

Health healthOf(const Cluster& cluster, const Flags& flags, const api::Node& node) {
  if (isReady(flags, node)) return Health::Ready;
  return node.metadata.creationTimestamp && !api::isDown(node) &&
                 cluster.index<SnapshotTime>().since(node.metadata.creationTimestamp) < minutes(15)
             ? Health::Starting
             : Health::Unready;
}

Edits Template::named(Symbol name) const {
  api::Node copy = node;
  copy.metadata.name = copy.metadata.labels.edit()[api::kHostnameLabel] = name;
  copy.metadata.uid = apiserver::uidFor(copy);
  Edits edits{put(std::move(copy))};
  for (const api::Pod& pod : pods) edits.emplace_back(put(scale_up::runningOn(pod, name)));
  return edits;
}

std::vector<api::Taint> lastingTaints(const Flags& flags, const api::Node& node) {
  // Its own list (utils/taints/taints.go), which is not what api::meaningOfTaint() takes to pass.
  static const std::vector<std::string_view> kPassing = split(
      "ToBeDeletedByClusterAutoscaler DeletionCandidateOfClusterAutoscaler node.kubernetes.io/not-ready "
      "node.kubernetes.io/unreachable "
      "node.kubernetes.io/unschedulable node.kubernetes.io/network-unavailable node.kubernetes.io/memory-pressure "
      "node.kubernetes.io/disk-pressure node.kubernetes.io/pid-pressure node.cloudprovider.kubernetes.io/uninitialized "
      "node.cloudprovider.kubernetes.io/shutdown cloud.google.com/impending-node-termination NodeWithImpairedVolumes",
      " ");
  std::vector<api::Taint> taints = *node.spec.taints;
  std::erase_if(taints, [&](const api::Taint& taint) {
    const std::string_view key = taint.key.text();
    return flags.isStartupTaint(taint.key) || contains(kPassing, key) || contains(flags.all("status-taint"), key) ||
           key.starts_with("status-taint.cluster-autoscaler.kubernetes.io/");
  });
  return taints;
}

std::optional<Template> templateOf(const Cluster& cluster, const Flags& flags, const Group& group, Warnings& warnings) {
  std::vector<NodeId> good;
  std::ranges::copy_if(group.members, std::back_inserter(good),
                       [&](NodeId id) { return isGoodExample(cluster, flags, cluster.node(id)); });
  const std::optional<api::NodeGroup::Template>& stated = group.stated.spec.node;
  if (!stated && group.members.empty()) return std::nullopt;
  Template made = good.empty() && stated ? fromCloud(group.stated, *stated)
                                         : fromMember(cluster, good.empty() ? group.members[0] : good[0]);
  const auto differs = [&](NodeId id) {
    return api::zoneOf(cluster.node(id)) != api::zoneOf(made.node) ||
           cluster.allocatable(id).cpu != cluster.allocatable(good[0]).cpu ||
           lastingTaints(flags, cluster.node(id)) != lastingTaints(flags, made.node);
  };
  if (std::ranges::any_of(good, differs)) {
    warnings.push_back({"GroupMembersDiffer",
                        concat("the nodes of group ", group.name(),
                               " differ, and Cluster Autoscaler takes any one as its example; this answer takes ",
                               made.node.metadata.name)});
  }
  made.node.metadata.name = made.node.metadata.labels.edit()[api::kHostnameLabel] =
      Symbol(concat("template-of-", group.name()));
  made.node.metadata.annotations = api::Labels{{kGroupAnnotation, group.name()}};
  made.node.spec = {made.node.spec.unschedulable && !flags.isOn("scale-from-unschedulable"),
                    lastingTaints(flags, made.node)};
  made.node.status.conditions = {};
  addDaemons(cluster, made.isFromCloud || flags.isOn("force-ds"), made);
  return made;
}

bool areAlike(const Flags& flags, const Template& a, const Template& b, const release::Release& release) {
  if (const std::vector<std::string_view> keys = flags.all("balancing-label"); !keys.empty()) {
    return std::ranges::all_of(keys, [&](std::string_view key) {
      return a.node.labels().contains(Symbol(key)) &&
             a.node.labels().get(Symbol(key)) == b.node.labels().get(Symbol(key));
    });
  }
  const auto ofCapacity = [](Symbol name) { return name == api::kMemory ? 0.015 : 0.0; };
  const auto ofRoom = [](Symbol /*name*/) { return 0.05; };
  return areClose(*a.node.status.capacity, *b.node.status.capacity, ofCapacity) &&
         areClose(*a.node.status.allocatable, *b.node.status.allocatable, ofRoom) &&
         areClose(freeOn(a, release), freeOn(b, release), ofRoom) &&
         comparedLabels(flags, a.node.labels()) == comparedLabels(flags, b.node.labels());
}

}  // namespace ksched::cluster_autoscaler

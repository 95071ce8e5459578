#include "actors/karpenter/launch.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>
#include <tuple>
#include <vector>

#include "actors/controllers/daemon_pods.h"
#include "actors/karpenter/demand.h"
#include "actors/karpenter/machines.h"
#include "actors/karpenter/requirements.h"
#include "actors/scale_up/new_nodes.h"
#include "api/karpenter.h"
#include "api/node.h"
#include "api/object.h"
#include "api/pod.h"
#include "api/symbol_map.h"
#include "api/well_known.h"
#include "api/workloads.h"
#include "apiserver/api_server.h"
#include "base/lists.h"
#include "base/phrases.h"
#include "base/text.h"
#include "base/time.h"
#include "cluster/snapshot_time.h"

namespace ksched::karpenter {

namespace {

// Without prices, the smallest comes first.
Machines cheapestFirst(const Planned& planned) {
  std::vector<std::tuple<std::optional<double>, std::int64_t, std::int64_t, std::string_view, const Machine*>> ranked;
  for (const Machine* machine : planned.machines)
    ranked.emplace_back(machine->offeringFor(planned.requirements)->price, machine->room.cpu, machine->room.memory,
                        machine->name.text(), machine);
  std::ranges::stable_sort(ranked, {}, [](const auto& entry) {
    const auto& [price, cpu, memory, name, machine] = entry;
    return std::tuple(price, cpu, memory, name);
  });
  Machines machines;
  for (const auto& entry : ranked) machines.push_back(std::get<const Machine*>(entry));
  return machines;
}

void markInitialized(api::Node& node) {
  for (const Symbol key : {api::kRegisteredLabel, api::kInitializedLabel})
    node.metadata.labels.edit()[key] = Symbol("true");
}

void addWithDaemons(const Cluster& cluster, const Inventory& inventory, api::Node node, Edits& out) {
  const Symbol name = node.metadata.name;
  node.metadata.labels.edit()[api::kHostnameLabel] = name;
  markInitialized(node);
  node.metadata.uid = apiserver::uidFor(node);
  out.emplace_back(put(node));
  for (const Demand& daemon : inventory.daemons) {
    api::Pod pod = daemon.pod;
    pod.spec.nodeName = {};
    const auto* set = cluster.controllerOf<api::DaemonSet>(pod);
    if (set != nullptr && controllers::daemonRunsOn(scale_up::daemonPodOf(*set).spec, node, false, cluster.release()))
      out.emplace_back(put(scale_up::runningOn(std::move(pod), name)));
  }
}

}  // namespace

scale_up::NewNode claimFor(const Planned& planned) {
  scale_up::NewNode claim{.pool = planned.pool->name(), .requests = planned.requests};
  const Machines machines = cheapestFirst(planned);
  claim.price = machines[0]->offeringFor(planned.requirements)->price;
  std::vector<Symbol> capacityTypes;
  for (const Machine* machine : machines) {
    if (machine->isUnknown()) continue;
    claim.instanceTypes.push_back(machine->name);
    for (const api::Offering& offering : machine->offerings) {
      if (!contains(capacityTypes, offering.capacityType) && suits(offering, planned.requirements))
        capacityTypes.push_back(offering.capacityType);
    }
  }
  Requirements all = planned.requirements;
  if (!capacityTypes.empty()) require(all, api::kCapacityTypeLabel, Allowed::only(capacityTypes));
  for (const auto& [key, allowed] : all) {
    if (key == api::kHostnameLabel || key == kInstanceTypeKey) continue;
    if (allowed.least)
      claim.requirements.push_back({key, api::PoolOperator::Gte, {Symbol(concat(*allowed.least))}, allowed.minValues});
    if (allowed.most)
      claim.requirements.push_back({key, api::PoolOperator::Lte, {Symbol(concat(*allowed.most))}, allowed.minValues});
    if (!allowed.least && !allowed.most)
      claim.requirements.push_back({key, allowed.op(), allowed.values, allowed.minValues});
  }
  return claim;
}

void launch(const Cluster& cluster, const Inventory& inventory, const Planned& planned, Symbol name, Edits& out) {
  const Machine& machine = *cheapestFirst(planned)[0];
  const api::Offering& offering = *machine.offeringFor(planned.requirements);
  Requirements all = planned.requirements;
  require(all, machine.labels);
  api::Node node;
  node.metadata.name = name;
  api::Labels& labels = node.metadata.labels.edit();
  for (const auto& [key, allowed] : all) {
    const Symbol any(concat(allowed.least.value_or(allowed.most.value_or(0))));
    if (!allowed.isEmpty() && (!allowed.complement || !allowed.bearsAbsence()))
      labels[key] = allowed.complement ? any : allowed.values[0];
  }
  for (const auto& [key, value] : {std::pair(api::kZoneLabel, offering.zone),
                                   {kZoneIdKey, offering.zoneID},
                                   {api::kCapacityTypeLabel, offering.capacityType}}) {
    if (!value.empty()) labels[key] = value;
  }
  // The EBS driver labels each node, and older volumes select by that.
  if (labels.contains(api::kZoneLabel)) labels[Symbol("topology.ebs.csi.aws.com/zone")] = labels.get(api::kZoneLabel);
  node.spec.taints = planned.pool->object->node.taints;
  node.status.capacity = machine.isUnknown() ? planned.requests : machine.capacity;
  node.status.allocatable = machine.isUnknown() ? planned.requests : machine.allocatable;
  addWithDaemons(cluster, inventory, std::move(node), out);
}

std::string whyStuck(const Cluster& cluster, const Host& host) {
  // Karpenter gives up on a node that has not registered by then. Agents start within seconds of their node.
  constexpr Duration kLongestStart = minutes(15);
  constexpr Duration kLongestAgentStart = minutes(2);
  const Duration age = cluster.index<SnapshotTime>().since(host.claim->metadata.creationTimestamp);
  const api::Condition* ready =
      host.node != nullptr ? api::findCondition(*host.node->status.conditions, "Ready") : nullptr;
  const bool waitsForAgent =
      ready != nullptr && ready->status == "True" && host.node->spec.taints->size() > host.taints.size();
  if (age < (waitsForAgent ? kLongestAgentStart : kLongestStart)) return "";
  const api::Condition* state =
      api::findCondition(host.claim->conditions, host.node != nullptr ? "Initialized" : "Registered");
  return concat("after ", counted(age.nanos / minutes(1).nanos, "minute"), " it has not ",
                host.node != nullptr ? "initialized" : "registered",
                state != nullptr && !state->message.empty() ? concat(" (", state->message, ')') : "");
}

void initialize(const Cluster& cluster, const Inventory& inventory, const Host& host, Edits& out) {
  api::Node node = host.node != nullptr ? *host.node : api::Node();
  for (const auto& [key, value] : host.labels) node.metadata.labels.edit()[key] = value;
  node.spec.providerID = host.claim->providerID;
  node.spec.taints = host.taints;
  node.status.capacity = host.capacity;
  node.status.allocatable = host.allocatable;
  node.status.conditions = {};
  if (host.node == nullptr) {
    node.metadata.name = host.name;
    return addWithDaemons(cluster, inventory, std::move(node), out);
  }
  markInitialized(node);
  out.emplace_back(put(std::move(node)));
}

}  // namespace ksched::karpenter

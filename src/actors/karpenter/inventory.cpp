#include "actors/karpenter/inventory.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>
#include <unordered_map>

#include "actors/scale_up/new_nodes.h"
#include "api/disruption_budget.h"
#include "api/node_selector.h"
#include "api/quantity.h"
#include "api/selector.h"
#include "api/well_known.h"
#include "api/workloads.h"
#include "base/lists.h"
#include "base/maps.h"
#include "base/text.h"
#include "cluster/occupancy.h"
#include "cluster/owner.h"

namespace ksched::karpenter {

namespace {

bool holdsTrue(const std::vector<api::Condition>& conditions, std::string_view type) {
  const api::Condition* condition = api::findCondition(conditions, type);
  return condition != nullptr && condition->status == "True";
}

bool isDaemon(const api::Pod& pod) { return pod.metadata.controllerKind() == api::DaemonSet::kKind.name; }

// By Karpenter's own list (scheduling/taints.go), which is not what api::meaningOfTaint() takes to pass.
bool goesAtStart(const api::Taint& taint, const api::NodeClaim& claim) {
  const std::string_view key = taint.key.text();
  const auto isSame = [&](const api::Taint& other) { return other.key == taint.key && other.effect == taint.effect; };
  return std::ranges::any_of(claim.spec.startupTaints, isSame) || key == "node.kubernetes.io/not-ready" ||
         (taint.key == api::kUnreachableTaintKey && taint.effect == api::TaintEffect::NoSchedule) ||
         key == "node.cloudprovider.kubernetes.io/uninitialized" || key == "karpenter.sh/unregistered" ||
         key.starts_with("readiness.k8s.io/");
}

void fillZeros(api::ResourceList& list, const api::ResourceList& promised) {
  for (const auto& [name, amount] : promised) {
    if (list.get(name).isZero()) list[name] = amount;
  }
}

bool leavesWithNode(const Cluster& cluster, const api::Pod& pod) {
  const auto forbids = [&](const api::PodDisruptionBudget* budget) {
    const auto& [selector, least, most] = budget->spec;
    return api::matches(selector, pod.labels()) &&
           ((most && most->value == 0) || (least && least->percent && least->value == 100));
  };
  return !api::isTiedToNode(pod) && !pod.terminating() &&
         pod.metadata.annotations->get(Symbol("karpenter.sh/do-not-disrupt")) != "true" &&
         std::ranges::none_of(cluster.all<api::PodDisruptionBudget>(pod.metadata.ns), forbids);
}

void warnOfWhatIsLeftOut(const Cluster& cluster, const Inventory& inventory, Warnings& warnings) {
  const auto leftOut = [&](std::string_view what) {
    addOnce(warnings, {"NotModelled", concat("Karpenter's answers leave out ", what)});
  };
  if (cluster.has(api::NodeOverlay::kKind)) leftOut("NodeOverlays");
  if (cluster.has(api::Provisioner::kKind)) leftOut("Provisioners");
  for (const Pool& pool : inventory.pools) {
    if (contains(pool.requirements.get(api::kCapacityTypeLabel).values, Symbol("reserved")))
      leftOut("reserved capacity");
    const auto* nodeClass = api::as<api::Ec2NodeClass>(pool.nodeClass);
    if (nodeClass != nullptr && !nodeClass->placementGroup.empty()) leftOut("placement groups");
    if (nodeClass != nullptr && isOfFamily(*nodeClass, "windows")) leftOut("what Windows nodes reserve");
  }
  const auto lacksClaim = [](const Host& host) {
    return host.node != nullptr && host.node->stored && host.labels.contains(api::kNodePoolLabel);
  };
  if (!cluster.has(api::NodeClaim::kKind) && std::ranges::any_of(inventory.hosts, lacksClaim))
    warnings.push_back({"MissingKind",
                        "the input lacks NodeClaim objects, which show the nodes that are on their way; add the output "
                        "of: kubectl get nodeclaims -o json"});
  const auto hasDaemon = [&](const Host& host) {
    return host.id && std::ranges::any_of(cluster.occupancy(host.id).pods,
                                          [&](const auto& one) { return isDaemon(cluster.pod(one.id)); });
  };
  if (inventory.daemons.empty() && std::ranges::any_of(inventory.hosts, hasDaemon))
    warnings.push_back({"MissingKind",
                        "the input lacks DaemonSet objects, which take room on each new node; add the output of: "
                        "kubectl get daemonsets -A -o json"});
}

}  // namespace

Inventory::Inventory(const Cluster& cluster, Warnings& warnings) : lostZones(scale_up::lostZones(cluster)) {
  readSettings(cluster, warnings);
  readDaemons(cluster);
  readHosts(cluster);
  for (const auto* pool : cluster.all<api::NodePool>()) {
    if (!pool->terminating() && !pool->replicas) pools.push_back(poolOf(cluster, *pool));
  }
  std::ranges::reverse(pools);
  std::ranges::stable_sort(pools, std::greater(), [](const Pool& pool) { return pool.object->weight; });
  warnOfWhatIsLeftOut(cluster, *this, warnings);
}

void Inventory::readSettings(const Cluster& cluster, Warnings& warnings) {
  const Symbol name("app.kubernetes.io/name");
  for (const api::ObjectPtr& object : cluster.initialObjects()) {
    if (!object->metadata.annotations.isSet() || object->labels().get(name) != "karpenter") continue;
    const auto setting = [&](std::string_view variable) {
      return object->metadata.annotations->get(Symbol(concat(api::kKarpenterSettingPrefix, variable)));
    };
    heedsPreferences = heedsPreferences && setting("PREFERENCE_POLICY") != "Ignore";
    bendsMinValues = bendsMinValues || setting("MIN_VALUES_POLICY") == "BestEffort";
    if (const auto share = api::Quantity::parse(setting("VM_MEMORY_OVERHEAD_PERCENT").text()))
      memoryOverhead_ = std::clamp(static_cast<double>(share->nanos()) / 1e9, 0.0, 1.0);
    if (setting("IGNORE_DRA_REQUESTS") == "false")
      addOnce(warnings, {"NotModelled", "Karpenter's answers leave out IGNORE_DRA_REQUESTS=false"});
  }
}

// A running pod shows what admission adds to the template.
void Inventory::readDaemons(const Cluster& cluster) {
  for (const auto* set : cluster.all<api::DaemonSet>()) {
    const std::vector<PodId> pods = podsOf(cluster, asOwner(*set));
    api::Pod pod = pods.empty() ? scale_up::daemonPodOf(*set) : cluster.pod(pods.back());
    if (pods.empty()) pod.spec.tolerations = set->spec.podTemplate.spec.tolerations;
    const std::optional<api::NodeSelector>& required = set->spec.podTemplate.spec.affinity->nodeAffinity.required;
    if (required) pod.spec.affinity.edit().nodeAffinity.required = required;
    pod.metadata.name = set->metadata.name;
    daemons.emplace_back(cluster, pod, false);
  }
}

void Inventory::readHosts(const Cluster& cluster) {
  std::unordered_map<Symbol, const api::NodeClaim*> unpaired;
  for (const auto* claim : cluster.all<api::NodeClaim>()) {
    if (claim->providerID.empty()) unlaunched = claim;
    if (!claim->providerID.empty()) unpaired[claim->providerID] = claim;
  }
  for (const auto* node : cluster.all<api::Node>()) {
    addHost(cluster, node, entryOrEmpty(unpaired, node->spec.providerID));
    unpaired.erase(node->spec.providerID);
  }
  // A what-if that has removed a node has ended its claim.
  if (!unpaired.empty()) {
    for (const api::ObjectPtr& object : cluster.initialObjects()) {
      if (const auto* node = api::as<api::Node>(object.get())) unpaired.erase(node->spec.providerID);
    }
  }
  for (const auto& entry : unpaired) addHost(cluster, nullptr, entry.second);
  std::ranges::stable_sort(hosts, [](const Host& a, const Host& b) {
    return a.initialized != b.initialized ? a.initialized : ByText()(a.name, b.name);
  });
}

void Inventory::addHost(const Cluster& cluster, const api::Node* node, const api::NodeClaim* claim) {
  Host host{.node = node, .claim = claim, .id = node != nullptr ? cluster.nodeId(node->metadata.name) : NodeId()};
  const auto nodeIs = [&](Symbol label) {
    return claim == nullptr || (node != nullptr && node->labels().get(label) == "true");
  };
  const bool registered = nodeIs(api::kRegisteredLabel);
  const api::Object& shown = registered ? static_cast<const api::Object&>(*node) : *claim;
  Resources daemonsThere;
  const Occupancy occupancy = host.id ? cluster.occupancy(host.id) : Occupancy();
  const bool deleting = claim != nullptr ? claim->terminating() : node->terminating();
  for (const Occupancy::Resident resident : occupancy.pods) {
    if (deleting && leavesWithNode(cluster, cluster.pod(resident.id))) displaced.push_back(resident.id);
    if (isDaemon(cluster.pod(resident.id))) daemonsThere.add(cluster.footprint(resident.id).requests, 1);
  }
  if (deleting) return;

  host.name = shown.metadata.name;
  host.labels = shown.labels();
  host.initialized = nodeIs(api::kInitializedLabel);
  host.taints = registered ? *node->spec.taints : claim->spec.taints;
  if (node != nullptr) host.capacity = *node->status.capacity;
  if (node != nullptr) host.allocatable = *node->status.allocatable;
  if (!host.initialized) {
    std::erase_if(host.taints, [&](const api::Taint& taint) { return goesAtStart(taint, *claim); });
    fillZeros(host.capacity, claim->capacity);
    fillZeros(host.allocatable, claim->allocatable);
  }
  require(host.requirements, host.labels);
  if (!host.labels.contains(api::kHostnameLabel))
    require(host.requirements, api::kHostnameLabel, Allowed::only({host.name}));
  host.ports = occupancy.ports;

  Resources toCome;
  for (const Demand& daemon : daemons) {
    if (untolerated(host.taints, daemon.pod, cluster.release()).empty() && suits(host.requirements, daemon.strict))
      toCome.add(daemon.amounts, 1);
  }
  toCome.add(daemonsThere, -1);
  for (std::int64_t* amount : {&toCome.cpu, &toCome.memory, &toCome.ephemeralStorage, &toCome.pods})
    *amount = std::max<std::int64_t>(*amount, 0);
  for (const auto& [name, amount] : api::SymbolMap(toCome.scalars))
    toCome.scalars[name] = std::max<std::int64_t>(amount, 0);
  host.room = Resources(host.allocatable);
  host.room.add(occupancy.requested, -1);
  host.room.add(toCome, -1);
  hosts.push_back(std::move(host));
}

std::vector<const api::InstanceTypes*> cataloguesFor(const Cluster& cluster, Symbol nodeClass) {
  std::vector<const api::InstanceTypes*> all = cluster.all<api::InstanceTypes>();
  const Symbol chosen = std::ranges::count(all, nodeClass, &api::InstanceTypes::nodeClass) > 0 ? nodeClass : Symbol();
  std::erase_if(all, [chosen](const api::InstanceTypes* one) { return one->nodeClass != chosen; });
  return all;
}

Machines Inventory::catalogueOf(const Cluster& cluster, const api::NodePool& pool) {
  const auto [entry, isNew] = catalogues_.try_emplace(pool.node.className);
  std::deque<Machine>& machines = entry->second;
  if (isNew) {
    const auto* nodeClass = cluster.find<api::Ec2NodeClass>(pool.node.className);
    for (const api::InstanceTypes* catalogue : cataloguesFor(cluster, pool.node.className)) {
      for (const api::InstanceType& type : catalogue->instanceTypes) machines.push_back(machineOf(type, lostZones));
      for (const api::Ec2Type& type : catalogue->ec2)
        machines.push_back(machineOf(
            instanceTypeOf(type, nodeClass != nullptr ? *nodeClass : api::Ec2NodeClass(), memoryOverhead_), lostZones));
    }
    if (machines.empty()) machines.push_back({.offerings = {api::Offering()}});
    if (machines[0].isUnknown() && !lostZones.empty()) machines[0].labels[api::kZoneLabel] = {.values = lostZones};
  }
  Machines pointers;
  for (const Machine& machine : machines) pointers.push_back(&machine);
  if (isNew && pool.node.classKind != api::Ec2NodeClass::kKind.name) {
    for (const auto& label : machines[0].labels) addOnce(openKeys, label.first);
  }
  return pointers;
}

Pool Inventory::poolOf(const Cluster& cluster, const api::NodePool& object) {
  const auto* nodeClass = cluster.find<api::Ec2NodeClass>(object.node.className);
  Pool pool{
      .object = &object, .nodeClass = nodeClass, .catalogue = catalogueOf(cluster, object), .left = object.limits};
  const bool classIsReady = nodeClass != nullptr
                                ? nodeClass->conditions.empty() || holdsTrue(nodeClass->conditions, "Ready")
                                : !cluster.has(api::Ec2NodeClass::kKind);
  pool.ready = object.stored && api::findCondition(object.conditions, "Ready") != nullptr
                   ? holdsTrue(object.conditions, "Ready")
                   : classIsReady && (!object.stored || object.node.classGroup.empty());
  require(pool.requirements, object.node.requirements);
  require(pool.requirements, object.nodeLabels);
  require(pool.requirements, api::kNodePoolLabel, Allowed::only({pool.name()}));
  if (!object.node.classGroup.empty())
    require(pool.requirements, Symbol(concat(object.node.classGroup, '/', lowerCase(object.node.classKind.text()))),
            Allowed::only({object.node.className}));
  pool.machines = suitable(pool.catalogue, pool.requirements, {});
  if (!bendsMinValues && !shortOfValues(pool.machines, pool.requirements).empty()) pool.machines.clear();

  for (const Host& host : hosts) {
    if (host.labels.get(api::kNodePoolLabel) != pool.name()) continue;
    for (const auto& limit : object.limits)
      pool.left[limit.first] -= limit.first == "nodes" ? api::Quantity::ofUnits(1) : host.capacity.get(limit.first);
  }
  for (const Demand& daemon : daemons) {
    const auto suitsPool = [&](const Requirements& term) { return suits(pool.requirements, term, openKeys); };
    if (std::ranges::any_of(untolerated(object.node.taints, daemon.pod, cluster.release()),
                            &api::Taint::blocksScheduling) ||
        std::ranges::none_of(alternativesOf(daemon.pod.spec), suitsPool))
      continue;
    api::addTo(pool.daemonRequests, daemon.requests);
    pool.daemonPorts.insert(pool.daemonPorts.end(), daemon.ports.begin(), daemon.ports.end());
  }
  return pool;
}

}  // namespace ksched::karpenter

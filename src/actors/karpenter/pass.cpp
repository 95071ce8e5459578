#include "actors/karpenter/pass.h"

#include <algorithm>
#include <optional>
#include <tuple>

#include "api/node_selector.h"
#include "api/quantity.h"
#include "api/storage.h"
#include "api/symbol_map.h"
#include "api/taint.h"
#include "api/well_known.h"
#include "base/symbol.h"
#include "base/text.h"
#include "cluster/occupancy.h"
#include "plugins/volumes/attached_volumes.h"

namespace ksched::karpenter {

namespace {

using Check = Objection::Check;

std::string portConflict(const std::vector<api::HostPort>& held, const std::vector<api::HostPort>& wanted) {
  for (const api::HostPort& port : wanted) {
    const auto other = std::ranges::find_if(held, [&](const api::HostPort& one) { return one.conflictsWith(port); });
    if (other == held.end()) continue;
    return concat(
        "checking host port usage, pod hostport conflicts with existing hostport configuration (existing-hostport-ip=",
        other->ip, ", existing-hostport-port=", other->port, ", existing-hostport-protocol=", other->protocol,
        ", pod-hostport-ip=", port.ip, ", pod-hostport-port=", port.port, ", pod-hostport-protocol=", port.protocol,
        ')');
  }
  return "";
}

std::string taintErrors(const std::vector<api::Taint>& taints) {
  std::vector<std::string> errors;
  errors.reserve(taints.size());
  for (const api::Taint& taint : taints)
    errors.push_back(concat("did not tolerate taint (taint=", toString(taint), ')'));
  return join(errors, "; ");
}

bool isWithin(const Machine& machine, const api::ResourceList& left) {
  return std::ranges::all_of(left, [&](const auto& limit) {
    if (machine.isUnknown() && (limit.first == api::kCpu || limit.first == api::kMemory))
      return limit.second > api::Quantity();
    return machine.capacity.get(limit.first) <= limit.second;
  });
}

// The largest type is charged, as any of them may be launched.
void chargeLimits(const Planned& node) {
  for (const auto& limit : node.pool->object->limits) {
    api::Quantity most;
    for (const Machine* machine : node.machines) most = std::max(most, machine->capacity.get(limit.first));
    node.pool->left[limit.first] -= most;
  }
}

Resources mostRoomOf(const Machines& machines) {
  Resources most;
  for (const Machine* machine : machines) {
    most.cpu = std::max(most.cpu, machine->room.cpu);
    most.memory = std::max(most.memory, machine->room.memory);
    most.pods = std::max(most.pods, machine->room.pods);
  }
  return most;
}

bool mayHold(const Planned& node, const Resources& more) {
  return node.machines[0]->isUnknown() ||
         (more.cpu <= node.mostRoom.cpu - node.amounts.cpu &&
          more.memory <= node.mostRoom.memory - node.amounts.memory && node.amounts.pods < node.mostRoom.pods);
}

}  // namespace

Pass::Pass(const Cluster& cluster, Inventory& inventory, std::vector<PodId> pods)
    : cluster_(cluster), inventory_(inventory), spreading_(cluster, inventory, pods) {
  std::unordered_map<PodId, Demand> demands;
  for (const PodId pod : pods)
    spreading_.rulesFor(
        demands.try_emplace(pod, cluster, cluster.pod(pod), inventory.heedsPreferences).first->second.pod);
  std::ranges::stable_sort(pods, {}, [&](PodId id) {
    const Demand& demand = demands.at(id);
    return std::tuple(~demand.amounts.cpu, ~demand.amounts.memory, demand.pod.metadata.creationTimestamp,
                      demand.pod.stored ? demand.pod.metadata.uid.text() : "");
  });
  const bool hasSoftTaint = std::ranges::any_of(inventory.pools, [](const Pool& pool) {
    return pool.ready &&
           std::ranges::count(pool.object->node.taints, api::TaintEffect::PreferNoSchedule, &api::Taint::effect) > 0;
  });
  std::deque<PodId> queue(pods.begin(), pods.end());
  for (std::size_t failures = 0; failures < queue.size(); queue.pop_front()) {
    const PodId pod = queue.front();
    Demand demand = demands.at(pod);
    bool placed = place(pod, demand);
    while (!placed && demand.relax(hasSoftTaint)) placed = place(pod, demand);
    failures = placed ? 0 : failures + 1;
    if (!placed) queue.push_back(pod);
  }
}

bool Pass::place(PodId pod, const Demand& demand) {
  Placement& placement = placements_[pod] = {};
  const Spreading::Rules rules = spreading_.rulesFor(demand.pod);
  for (Host& host : inventory_.hosts) {
    if (!fitsIn(demand.amounts, host.room) || !addTo(host, demand, rules)) continue;
    host.added.push_back(&cluster_.pod(pod));
    placement.host = &host;
    return true;
  }
  const auto take = [&](std::vector<Planned*>::iterator at) {
    Planned& node = **at;
    node.pods.push_back(pod);
    spreading_.record(demand.pod, node.pool->object->node.taints, node.requirements);
    placement = {.planned = &node};
    // As a stable sort by the count of pods would leave them.
    const auto fewer = [](const Planned* a, const Planned* b) { return a->pods.size() < b->pods.size(); };
    std::rotate(at, at + 1, std::lower_bound(at + 1, byPodCount_.end(), &node, fewer));
    if (at + 1 == byPodCount_.end()) std::rotate(std::upper_bound(byPodCount_.begin(), at, *at, fewer), at, at + 1);
    return true;
  };
  for (auto at = byPodCount_.begin(); at != byPodCount_.end(); ++at) {
    if (mayHold(**at, demand.amounts) && addTo(**at, demand, rules, nullptr)) return take(at);
  }
  for (Pool& pool : inventory_.pools) {
    if (!pool.ready || pool.machines.empty()) continue;
    Planned node;
    if (placement.objections.emplace_back(open(pool, demand, rules, node)).check != Check::Passed) continue;
    chargeLimits(node);
    byPodCount_.push_back(&planned_.emplace_back(std::move(node)));
    return take(byPodCount_.end() - 1);
  }
  return false;
}

bool Pass::hasAttachRoom(const Host& host, const api::Pod& pod) const {
  const auto* drivers = host.node != nullptr && !pod.spec.volumes.empty()
                            ? cluster_.find<api::CsiNode>(host.node->metadata.name)
                            : nullptr;
  if (drivers == nullptr) return true;
  plugins::AttachedVolumes attached(cluster_, std::nullopt, true);
  constexpr auto kResident = plugins::AttachedVolumes::Role::Resident;
  for (const Occupancy::Resident resident : cluster_.occupancy(host.id).pods)
    attached.addPod(cluster_.pod(resident.id), kResident);
  for (const api::Pod* other : host.added) attached.addPod(*other, kResident);
  attached.addPod(pod, kResident);
  return std::ranges::all_of(drivers->drivers, [&](const api::CsiNodeDriver& driver) {
    return !driver.count ||
           std::ranges::count(attached.volumes(), driver.name, &plugins::Attached::driver) <= *driver.count;
  });
}

bool Pass::addTo(Host& host, const Demand& demand, const Spreading::Rules& rules) {
  if (!suits(host.requirements, demand.wanted) || !untolerated(host.taints, demand.pod, cluster_.release()).empty() ||
      !portConflict(host.ports, demand.ports).empty() || !hasAttachRoom(host, demand.pod))
    return false;
  for (const Requirements& volumes : demand.volumes) {
    Requirements before = host.requirements;
    require(before, demand.wanted);
    if (!suits(before, volumes)) continue;
    require(before, volumes);
    Requirements after = before;
    if (spreading_.narrow(rules, demand, after) != nullptr || !suits(before, after)) continue;
    host.requirements = std::move(after);
    host.room.add(demand.amounts, -1);
    host.ports.insert(host.ports.end(), demand.ports.begin(), demand.ports.end());
    spreading_.record(demand.pod, host.taints, host.requirements);
    return true;
  }
  return false;
}

bool Pass::addTo(Planned& node, const Demand& demand, const Spreading::Rules& rules, Objection* objection) {
  const std::vector<api::Taint> taints = untolerated(node.pool->object->node.taints, demand.pod, cluster_.release());
  const std::string conflict = portConflict(node.ports, demand.ports);
  if (taints.empty() && conflict.empty() && suits(node.requirements, demand.wanted, inventory_.openKeys)) {
    return std::ranges::any_of(
        demand.volumes, [&](const Requirements& volumes) { return narrow(node, demand, rules, volumes, objection); });
  }
  if (objection == nullptr) return false;
  if (!taints.empty()) {
    *objection = {node.pool, Check::Taints, taintErrors(taints)};
  } else if (!conflict.empty()) {
    *objection = {node.pool, Check::Ports, conflict};
  } else {
    *objection = {node.pool, Check::Labels,
                  "incompatible requirements, " + whyUnsuited(node.requirements, demand.wanted, inventory_.openKeys),
                  node.requirements, demand.wanted};
  }
  return false;
}

bool Pass::narrow(Planned& node, const Demand& demand, const Spreading::Rules& rules, const Requirements& volumes,
                  Objection* objection) {
  const OpenKeys& open = inventory_.openKeys;
  Requirements before = node.requirements;
  const auto refuse = [&](Check check, const auto& message, const Requirements& wanted, const Spreading::Rule* rule) {
    if (objection != nullptr) *objection = {node.pool, check, message(), before, wanted, rule};
    return false;
  };
  require(before, demand.wanted);
  if (!suits(before, volumes, open))
    return refuse(
        Check::Volumes, [&] { return "incompatible volume requirements, " + whyUnsuited(before, volumes, open); },
        volumes, nullptr);
  require(before, volumes);
  Requirements after = before;
  if (const auto* rule = spreading_.narrow(rules, demand, after))
    return refuse(Check::Topology, [&] { return Spreading::errorOf(*rule, demand, before); }, {}, rule);
  if (!suits(before, after, open))
    return refuse(Check::Labels, [&] { return whyUnsuited(before, after, open); }, after, nullptr);

  Resources amounts = node.amounts;
  amounts.add(demand.amounts, 1);
  Machines machines;
  if (after == node.requirements) {
    std::ranges::copy_if(node.machines, std::back_inserter(machines),
                         [&](const Machine* machine) { return machine->holds(amounts); });
  } else {
    machines = suitable(node.machines, after, amounts);
  }
  api::ResourceList requests = node.requests;
  api::addTo(requests, demand.requests);
  const api::SymbolMap<std::int32_t> shortages = shortOfValues(machines, after);
  if (machines.empty() || (!shortages.empty() && (!inventory_.bendsMinValues || !node.pods.empty()))) {
    before = after;
    return refuse(Check::Types, [&] { return whyNoType(node.machines, after, requests); }, {}, nullptr);
  }
  for (const auto& [key, count] : shortages) after[key].minValues = count;
  node.requirements = std::move(after);
  node.mostRoom = mostRoomOf(machines);
  node.machines = std::move(machines);
  node.requests = std::move(requests);
  node.amounts = std::move(amounts);
  node.ports.insert(node.ports.end(), demand.ports.begin(), demand.ports.end());
  if (objection != nullptr) *objection = {node.pool};
  return true;
}

Objection Pass::open(Pool& pool, const Demand& demand, const Spreading::Rules& rules, Planned& node) {
  node = {.pool = &pool,
          .requirements = pool.requirements,
          .requests = pool.daemonRequests,
          .amounts = Resources(pool.daemonRequests),
          .ports = pool.daemonPorts};
  const api::Quantity* nodesLeft = pool.left.find(Symbol("nodes"));
  if (nodesLeft != nullptr && nodesLeft->isZero())
    return {&pool, Check::Limits, concat("node limits have been exhausted for nodepool (NodePool=", pool.name(), ')')};
  std::ranges::copy_if(pool.machines, std::back_inserter(node.machines),
                       [&](const Machine* machine) { return isWithin(*machine, pool.left); });
  if (node.machines.empty())
    return {&pool, Check::Limits,
            concat("all available instance types exceed limits for nodepool (NodePool=", pool.name(), ')')};
  require(node.requirements, api::kHostnameLabel,
          Allowed::only({Symbol(concat("hostname-placeholder-", planned_.size() + 1))}));
  Objection objection;
  addTo(node, demand, rules, &objection);
  return objection;
}

Objection Pass::tryPool(Pool pool, Demand demand, Planned& node) {
  while (demand.pod.spec.affinity->nodeAffinity.required.value_or(api::NodeSelector()).nodeSelectorTerms.size() > 1 &&
         !suits(pool.requirements, demand.strict, inventory_.openKeys))
    demand.relax(false);
  pool.left = {};
  Objection objection = open(pool, demand, spreading_.rulesFor(demand.pod), node);
  objection.pool = node.pool = nullptr;
  return objection;
}

}  // namespace ksched::karpenter

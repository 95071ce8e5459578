#include "actors/karpenter/pool_proposals.h"

#include <algorithm>
#include <string>
#include <utility>

#include "actors/karpenter/machines.h"
#include "api/conventions.h"
#include "api/karpenter.h"
#include "api/object.h"
#include "api/pod.h"
#include "api/quantity.h"
#include "api/resource_list.h"
#include "api/well_known.h"
#include "base/lists.h"
#include "base/phrases.h"
#include "base/text.h"
#include "base/warning.h"
#include "cluster/edit.h"
#include "cluster/occupancy.h"
#include "cluster/resources.h"
#include "doc/tree.h"
#include "evidence/change.h"
#include "evidence/names.h"
#include "evidence/patch.h"
#include "load/codec.h"

namespace ksched::karpenter {

namespace {

// A change to a pool's template, other than to its requirements, or to its class makes its nodes drift.
void noteDrift(const Cluster& cluster, const std::vector<Symbol>& pools, Proposal& proposal) {
  proposal.caution += concat(proposal.caution.empty() ? "" : " ",
                             "Karpenter then replaces the nodes that it has made from it, as their budgets allow.");
  for (const NodeId node : cluster.nodeOrder()) {
    if (!contains(pools, cluster.node(node).labels().get(api::kNodePoolLabel))) continue;
    for (const Occupancy::Resident resident : cluster.occupancy(node).pods) {
      const api::Pod& pod = cluster.pod(resident.id);
      if (pod.stored && !pod.terminating() && !api::isTiedToNode(pod)) proposal.stopsInTime.push_back(pod.key());
    }
  }
}

std::vector<Symbol> poolsOfClass(const Cluster& cluster, const api::Object& nodeClass) {
  std::vector<Symbol> pools;
  for (const auto* pool : cluster.all<api::NodePool>()) {
    if (pool->node.className == nodeClass.metadata.name) pools.push_back(pool->metadata.name);
  }
  return pools;
}

api::ResourceList capacityUsed(const Pool& pool) {
  api::ResourceList used;
  for (const auto& [name, limit] : pool.object->limits) used[name] = limit - pool.left.get(name);
  return used;
}

}  // namespace

void proposeWidening(const Cluster& cluster, const Pool& pool, const Requirements& needed, const OpenKeys& open,
                     bool isAsked, Proposals& out) {
  Ops ops;
  std::vector<std::string> words;
  std::vector<std::string> risks;  // to the pool's other pods, which may not say where they can run
  bool addsLabel = false;
  bool addsPlatform = false;
  const std::vector<api::PoolRequirement>& rules = pool.object->node.requirements;
  for (const auto& [key, allowed] : needed) {
    if (allowed.complement || allowed.values.empty() || suits(pool.requirements, {{key, allowed}}, open)) continue;
    const Symbol value = allowed.values[0];
    if (key == api::kNodePoolLabel || pool.object->nodeLabels.contains(key)) return;
    words.push_back(placeName(key, {value}));
    addsPlatform = addsPlatform || api::isPlatformLabel(key);
    if (api::isPlatformLabel(key) || (key == api::kCapacityTypeLabel && value == "spot")) risks.push_back(value.str());
    if (!pool.requirements.contains(key)) {
      if (isSystemKey(key) || !api::ownerOfLabel(key).empty()) return;
      ops.push_back(Op::set(Path("spec/template/metadata/labels") / key, value));
      addsLabel = true;
    }
    for (std::size_t i = 0; i < rules.size(); ++i) {
      Requirements one;
      require(one, std::vector{rules[i]});
      if (one.get(key).has(value)) continue;
      if (rules[i].op != api::PoolOperator::In) return;
      ops.push_back(
          Op::append(Path("spec/template/spec/requirements") / i / "values", doc::Tree::string(value.text())));
    }
  }
  if (ops.empty()) return;
  std::vector<std::string> cautions;
  if (addsLabel) cautions.emplace_back("Only if the label is true of all its nodes.");
  if (!risks.empty())
    cautions.push_back(concat("The pool's other pods may then land on ", join(risks, " "), " nodes too."));
  out.push_back({.action = Action::WidenPool,
                 .summary = concat("Add ", listed(words), " to ", describe(*pool.object)),
                 .changes = {Patch{*pool.object, std::move(ops)}},
                 .size = addsLabel ? 0.5 : 0.3,
                 .caution = join(cautions, " "),
                 .unwise = addsPlatform || (!risks.empty() && !isAsked)});
  if (addsLabel) noteDrift(cluster, {pool.name()}, out.back());
}

Proposal declaringStartupTaint(const Cluster& cluster, const Pool& pool, const api::Taint& taint) {
  const doc::Tree declared = load::treeOf(api::Taint{taint.key, taint.value, taint.effect});
  Proposal proposal{.action = Action::MendRule,
                    .summary = concat("Declare the startup taint ", taint.key, " in ", describe(*pool.object)),
                    .changes = {Patch{*pool.object, {Op::append("spec/template/spec/startupTaints", declared)}}},
                    .size = 0.1};
  noteDrift(cluster, {pool.name()}, proposal);
  return proposal;
}

void proposeHigherLimits(const Cluster& cluster, Symbol pool, const std::vector<PodId>& pods, Proposals& out) {
  Warnings unheard;
  Inventory inventory(cluster, unheard);
  Pool& unlimited = *std::ranges::find(inventory.pools, pool, &Pool::name);
  api::ResourceList needed = capacityUsed(unlimited);
  unlimited.left = {};
  api::NodePool withoutLimits = *unlimited.object;
  withoutLimits.limits = {};
  const api::NodePool& object = *std::exchange(unlimited.object, &withoutLimits);
  const Pass pass(cluster, inventory, pods);
  for (const Planned& node : pass.planned()) {
    if (node.pool != &unlimited) continue;
    const Machine& smallest = **std::ranges::min_element(
        node.machines, {}, [](const Machine* one) { return std::pair(one->room.cpu, one->room.memory); });
    for (const auto& limit : object.limits)
      needed[limit.first] += limit.first == "nodes"
                                 ? api::Quantity::ofUnits(1)
                                 : (smallest.isUnknown() ? node.requests : smallest.capacity).get(limit.first);
  }
  Ops ops;
  std::vector<std::string> words;
  for (const auto& [name, limit] : object.limits) {
    if (needed.get(name) <= limit) continue;
    ops.push_back(Op::set(Path("spec/limits") / name, toString(needed.get(name))));
    words.push_back(concat(name, " to ", toString(needed.get(name))));
  }
  if (ops.empty()) return;
  const bool sizesAreKnown = !unlimited.machines[0]->isUnknown();
  out.push_back({Action::RaiseLimit,
                 concat("Raise the limit on ", listed(words), " in ", describe(object)),
                 {Patch{object, std::move(ops)}},
                 0.2,
                 sizesAreKnown ? "" : "That is the least: a limit must hold whole nodes."});
}

void proposeLargerDisk(const Cluster& cluster, const Pool& pool, std::int64_t more, Proposals& out) {
  constexpr std::int64_t kGibibyte = 1024 * kMebibyte;
  const auto* nodeClass = api::as<api::Ec2NodeClass>(pool.nodeClass);
  if (nodeClass == nullptr || pool.machines.empty() || more > 16'000 * kGibibyte) return;
  // The kubelet keeps a tenth of the disk free.
  const api::Quantity present = pool.machines[0]->capacity.get(api::kEphemeralStorage);
  const api::Quantity size =
      quantityOf(api::kEphemeralStorage, (present.value() + more + more / 9 + kGibibyte) / kGibibyte * kGibibyte);
  const Path disks("spec/blockDeviceMappings");
  const std::size_t index = podDiskOf(*nodeClass).value_or(nodeClass->blockDeviceMappings.size());
  Ops ops{Op::set(disks / index / "ebs" / "volumeSize", toString(size))};
  if (index == nodeClass->blockDeviceMappings.size()) {
    doc::Tree disk = doc::Tree::object();
    disk.add("deviceName", doc::Tree::string(podDeviceOf(*nodeClass)));
    doc::Tree& ebs = disk.add("ebs", doc::Tree::object());
    ebs.add("volumeSize", doc::Tree::string(toString(size)));
    ebs.add("volumeType", doc::Tree::string("gp3"));
    ebs.add("encrypted", doc::Tree::boolean(true));
    ops = {Op::append(disks, std::move(disk))};
  }
  // A catalogue states the disks of today, so the class gets one of its own.
  api::InstanceTypes own;
  own.metadata.name = Symbol(concat("of-", nodeClass->metadata.name));
  own.nodeClass = nodeClass->metadata.name;
  Edits catalogues;
  for (const api::InstanceTypes* catalogue : cataloguesFor(cluster, own.nodeClass)) {
    if (!catalogue->nodeClass.empty()) catalogues.emplace_back(removed(*catalogue));
    for (api::InstanceType type : catalogue->instanceTypes) {
      type.overhead[api::kEphemeralStorage] +=
          api::Quantity::ofUnits((size - type.capacity.get(api::kEphemeralStorage)).value() / 10);
      type.capacity[api::kEphemeralStorage] = size;
      own.instanceTypes.edit().push_back(std::move(type));
    }
  }
  Proposal proposal{Action::WidenPool,
                    concat("Give the nodes of ", describe(*nodeClass), " a disk of ", toString(size)),
                    {Patch{*nodeClass, std::move(ops)}},
                    0.5};
  noteDrift(cluster, poolsOfClass(cluster, *nodeClass), proposal);
  if (!own.instanceTypes.empty()) catalogues.emplace_back(put(std::move(own)));
  if (!catalogues.empty()) proposal.changes.emplace_back(Otherwise{std::move(catalogues)});
  out.push_back(std::move(proposal));
}

void proposeMendingClass(const Pool& pool, Proposals& out) {
  const std::vector<api::Condition> ready{{Symbol("Ready"), Symbol("True")}};
  Otherwise mended{{edited(*pool.object, [&](api::NodePool& copy) { copy.conditions = ready; })},
                   {kubectlOn(pool.nodeClass != nullptr ? *pool.nodeClass : *pool.object, {"describe"})}};
  if (const auto* nodeClass = api::as<api::Ec2NodeClass>(pool.nodeClass))
    mended.edits.emplace_back(edited(*nodeClass, [&](api::Ec2NodeClass& copy) { copy.conditions = ready; }));
  out.push_back({Action::RepairNode,
                 concat(pool.nodeClass != nullptr ? "Repair" : "Create or repair", " the node class ",
                        pool.object->node.className, " of pool ", pool.name()),
                 {std::move(mended)},
                 0.2});
}

}  // namespace ksched::karpenter

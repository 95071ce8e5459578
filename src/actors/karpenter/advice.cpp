#include "actors/karpenter/advice.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "actors/karpenter/demand.h"
#include "actors/karpenter/launch.h"
#include "actors/karpenter/machines.h"
#include "actors/karpenter/pool_proposals.h"
#include "actors/karpenter/requirements.h"
#include "actors/karpenter/spreading.h"
#include "actors/scale_up/new_nodes.h"
#include "api/conventions.h"
#include "api/karpenter.h"
#include "api/object.h"
#include "api/pod.h"
#include "api/quantity.h"
#include "api/taint.h"
#include "api/well_known.h"
#include "base/lists.h"
#include "base/phrases.h"
#include "base/symbol.h"
#include "base/text.h"
#include "cluster/ids.h"
#include "cluster/resources.h"
#include "evidence/change.h"
#include "evidence/names.h"
#include "evidence/patch.h"
#include "evidence/proposal.h"
#include "evidence/wording.h"
#include "load/codec.h"
#include "load/core_fields.h"

namespace ksched::karpenter {

namespace {

// How far a new node of one pool is from taking the pod.
struct Distance {
  double length = 0;
  std::vector<std::string> clauses;
  Proposals proposals;
};

std::string whyNotReady(const Pool& pool) {
  const auto* nodeClass = api::as<api::Ec2NodeClass>(pool.nodeClass);
  for (const api::Condition& condition : nodeClass != nullptr ? nodeClass->conditions : pool.object->conditions) {
    if (condition.status == "False" && condition.type != "Ready")
      return concat("is not Ready, as its class ", pool.object->node.className, " says ",
                    quoting(condition.message.text()));
  }
  return "is not Ready";
}

class Adviser {
 public:
  Adviser(const Cluster& cluster, const scale_up::Question& question, const Inventory& inventory)
      : cluster_(cluster), question_(question), inventory_(inventory), id_(question.advised), pod_(cluster.pod(id_)) {}

  scale_up::Advice ofPlanned(const Planned& planned) const {
    const scale_up::NewNode claim = claimFor(planned);
    std::vector<std::string> types;
    for (const Symbol type : claim.instanceTypes) types.push_back(type.str());
    const std::string node =
        concat("a new node of pool ", claim.pool, types.empty() ? "" : concat(" (", someOf(types), ')'));
    scale_up::Advice advice{concat("A node is coming: Karpenter launches ", node,
                                   types.empty() ? ", if some type is large enough" : "", '.'),
                            node};
    noteUndeclaredTaint(*planned.pool, advice);
    return advice;
  }

  scale_up::Advice ofHost(const Host& host) const {
    if (host.initialized)
      return {concat("No node is coming: Karpenter expects the pod on ", host.name,
                     ", and overlooks what the scheduler objects to there.")};
    const std::string node = concat("node ", host.name, " of pool ", host.labels.get(api::kNodePoolLabel));
    const std::string stuck = whyStuck(cluster_, host);
    if (stuck.empty()) return {concat("A node is coming: Karpenter has launched ", node, '.'), node};
    scale_up::Advice advice{concat("Karpenter waits for ", node, ", which is stuck: ", stuck, '.')};
    Otherwise started{{}, {kubectlOn(*host.claim, {"describe"})}};
    initialize(cluster_, inventory_, host, started.edits);
    std::vector<std::string> taints;
    for (const api::Taint& taint : host.node != nullptr ? *host.node->spec.taints : std::vector<api::Taint>()) {
      if (!contains(host.taints, taint)) taints.push_back(taint.key.str());
    }
    advice.proposals.push_back(
        {Action::RepairNode,
         taints.empty() ? concat("Find out why ", host.name, " does not start")
                        : concat("Repair the agent that should remove the taint ", listed(taints), " from ", host.name),
         {std::move(started)},
         0.1});
    return advice;
  }

  scale_up::Advice ofIgnored() const {
    if (inventory_.unlaunched != nullptr && !api::isTiedToNode(pod_) && pod_.status.nominatedNodeName.empty()) {
      const api::Condition* launched = api::findCondition(inventory_.unlaunched->conditions, "Launched");
      return {concat(
          "No node is coming yet: Karpenter does nothing until ", describe(*inventory_.unlaunched), " has launched",
          launched != nullptr && !launched->message.empty() ? ": " + quoting(launched->message.text()) : ".")};
    }
    const Flaw flaw = flawOf(cluster_, pod_);
    if (flaw.label.empty())
      return {flaw.message.empty() ? ""
                                   : concat("No node is coming: Karpenter ignores the pod: ", quoting(flaw.message))};
    const Symbol value = pod_.spec.nodeSelector->get(flaw.label);
    const bool isCapacityType = flaw.label == api::kCapacityTypeLabel;
    scale_up::Advice advice{concat("No node is coming: Karpenter ignores a pod that selects ",
                                   isCapacityType ? "an unknown capacity type" : concat("the label ", flaw.label),
                                   '.')};
    if (isCapacityType && !value.empty())
      advice.proposals.push_back(reselecting(flaw.label, flaw.label, Symbol(lowerCase(value.text()))));
    if (flaw.label == "karpenter.sh/provisioner-name" && !value.empty()) {
      for (const Pool& pool : inventory_.pools) {
        advice.proposals.push_back(reselecting(flaw.label, api::kNodePoolLabel, pool.name()));
        if (pool.name() != value) advice.proposals.back().size = 0.4;
      }
    }
    return advice;
  }

  scale_up::Advice ofRefused(Pass& pass) const {
    std::vector<std::pair<const Pool*, Distance>> ranked;
    for (const Pool& pool : inventory_.pools) ranked.emplace_back(&pool, distanceOf(pool, pass));
    std::ranges::stable_sort(ranked, {}, [](const auto& entry) { return entry.second.length; });
    if (ranked.empty()) return {"No node is coming: Karpenter has no pool that it may grow."};
    const auto& [pool, nearest] = ranked[0];
    const std::string clauses = listed(nearest.clauses);
    scale_up::Advice advice{concat("No node is coming: ",
                                   ranked.size() > 1 ? concat("of Karpenter's ", ranked.size(), " pools, ",
                                                              pool->name(), " comes nearest, but it ")
                                                     : concat("Karpenter's pool ", pool->name(), ' '),
                                   clauses, fullStop(clauses))};
    for (auto& [other, distance] : ranked) {
      for (Proposal& proposal : distance.proposals) {
        proposal.obstaclesLeft = static_cast<std::uint32_t>(distance.clauses.size() - 1);
        if (distance.length > nearest.length)
          proposal.size += scale_up::kCostOfOtherPool + distance.length - nearest.length;
        advice.proposals.push_back(std::move(proposal));
      }
    }
    return advice;
  }

 private:
  Proposal reselecting(Symbol old, Symbol key, Symbol value) const {
    const Path selector("spec/nodeSelector");
    Ops ops{Op::set(selector / key, value)};
    if (old != key) ops.push_back(Op::remove(selector / old));
    return {Action::Respell,
            concat("Select ", key, ": ", value, ", not ", old, ": ", pod_.spec.nodeSelector->get(old)),
            {editing(cluster_, id_, std::move(ops))},
            0.1};
  }

  // Karpenter takes such a taint for a lasting one, and launches one node after another.
  void noteUndeclaredTaint(const Pool& pool, scale_up::Advice& advice) const {
    const api::NodeClaimSpec& spec = pool.object->node;
    for (const Host& host : inventory_.hosts) {
      if (host.labels.get(api::kNodePoolLabel) != pool.name()) continue;
      for (const api::Taint& taint : untolerated(host.taints, pod_, cluster_.release())) {
        if (contains(spec.taints, taint) || contains(spec.startupTaints, taint) ||
            (host.initialized && api::meaningOfTaint(taint.key).role != api::TaintRole::Starting) ||
            taint.key.text().starts_with("node.kubernetes.io/"))
          continue;
        advice = {concat("Karpenter launches another node of pool ", pool.name(),
                         ", because the pool does not declare the taint ", taint.key, " that ", host.name,
                         " starts with.")};
        advice.proposals.push_back(declaringStartupTaint(cluster_, pool, taint));
        return;
      }
    }
  }

  Distance distanceOf(const Pool& pool, Pass& pass) const {
    Distance distance;
    const auto add = [&](double length, std::string clause) {
      distance.length += length;
      distance.clauses.push_back(std::move(clause));
    };
    Demand demand(cluster_, pod_, false);
    if (!pool.ready) {
      const bool isSelected =
          std::ranges::any_of(demand.strict, [&](const auto& one) { return pool.requirements.contains(one.first); });
      add(isSelected ? 0.9 : 1.6, whyNotReady(pool));
      proposeMendingClass(pool, distance.proposals);
    }
    std::vector<api::Taint> taints = untolerated(pool.object->node.taints, pod_, cluster_.release());
    std::erase_if(taints, std::not_fn(&api::Taint::blocksScheduling));
    if (!taints.empty()) {
      add(asksFor(pool, demand) ? 0.9 : 1.6,
          concat("has the taint ", toString(taints[0]), ", which the pod does not tolerate"));
      distance.proposals.push_back(
          scale_up::toleratingPool(cluster_, id_, taints, concat("pool ", pool.name()), asksFor(pool, demand)));
    }
    demand.pod.spec.tolerations = std::vector{api::Toleration{.op = api::TolerationOperator::Exists}};
    Planned node;
    const Objection objection = pool.machines.empty()
                                    ? Objection{.check = Objection::Check::Types, .node = pool.requirements}
                                    : pass.tryPool(pool, demand, node);
    if (objection.check != Objection::Check::Passed) {
      const bool isSelectedAway =
          objection.check == Objection::Check::Labels && std::ranges::any_of(objection.wanted, [&](const auto& one) {
            return !agree(pool.requirements.get(one.first), one.second);
          });
      add(isSelectedAway ? 1.5 : 1, clauseOf(pool, demand, objection, distance.proposals));
    } else if (std::string limit = limitMet(pool, node); !limit.empty()) {
      add(0.8, std::move(limit));
      if (pool.ready && taints.empty()) proposeHigherLimits(cluster_, pool.name(), question_.pods, distance.proposals);
    }
    if (distance.clauses.empty()) add(1, "is taken up by the other nodes of this pass");
    return distance;
  }

  // The pod selects the pool, or wants the devices that its taint guards.
  bool asksFor(const Pool& pool, const Demand& demand) const {
    const auto isShutOut = [&](const Pool& other) {
      return &other == &pool || !suits(other.requirements, demand.strict, inventory_.openKeys);
    };
    return !demand.amounts.scalars.empty() ||
           (!demand.strict.empty() && std::ranges::all_of(inventory_.pools, isShutOut));
  }

  static std::string limitMet(const Pool& pool, const Planned& node) {
    for (const auto& [name, limit] : pool.object->limits) {
      const api::Quantity left = pool.left.get(name);
      const auto isOver = [&](const Machine* machine) { return machine->capacity.get(name) > left; };
      if (std::ranges::all_of(node.machines, isOver) ||
          (left <= api::Quantity() && (name == "nodes" || node.machines[0]->isUnknown()))) {
        return concat("uses ", toString(limit - left), " of its limit of ", toString(limit), ' ', name,
                      left > api::Quantity() ? ", and the rest holds no node that is large enough" : "");
      }
    }
    return "";
  }

  std::string clauseOf(const Pool& pool, const Demand& demand, const Objection& objection, Proposals& out) const {
    using enum Objection::Check;
    if (objection.check == Ports) return "runs a DaemonSet that holds the pod's host port";
    if (objection.check == Types) return clauseOfTypes(pool, demand, objection.node, out);
    proposeWidening(cluster_, pool, objection.rule != nullptr ? Spreading::neededBy(*objection.rule) : objection.wanted,
                    inventory_.openKeys, /*isAsked=*/true, out);
    if (objection.rule != nullptr)
      return concat("has no domain that ", Spreading::nameOfRule(*objection.rule), " allows");
    for (const auto& [key, allowed] : objection.wanted) {
      if (suits(objection.node, {{key, allowed}}, inventory_.openKeys)) continue;
      for (const auto& [other, value] : pool.object->nodeLabels) {
        if (other != key && value == pod_.spec.nodeSelector->get(key)) out.push_back(reselecting(key, other, value));
      }
      if (!objection.node.contains(key)) return concat("does not define the label ", key, ", which the pod selects");
      return concat("lacks ", allowed.complement ? toString(key, allowed) : placeName(key, allowed.values), ", which ",
                    objection.check == Volumes ? "the pod's volume needs" : "the pod selects");
    }
    return "does not suit the pod";
  }

  std::string clauseOfTypes(const Pool& pool, const Demand& demand, const Requirements& wanted, Proposals& out) const {
    Resources needed(pool.daemonRequests);
    needed.add(demand.amounts, 1);
    Machines others = suitable(pool.catalogue, demand.strict, needed);
    std::ranges::stable_sort(others, {},
                             [](const Machine* machine) { return std::pair(machine->room.cpu, machine->room.memory); });
    Proposals widenings;
    for (std::size_t i = 0; i < others.size() && (widenings.empty() || widenings.back().unwise); ++i)
      proposeWidening(cluster_, pool, others[i]->labels, openTo(*others[i]), /*isAsked=*/false, widenings);
    if (!widenings.empty()) out.push_back(std::move(widenings.back().unwise ? widenings.front() : widenings.back()));
    const Machines allowed = suitable(pool.machines, wanted, {});
    if (allowed.empty())
      return pool.machines.empty() ? "allows no instance type at all"
                                   : "has no instance type on offer with the labels and in the zone that the pod needs";
    for (const auto& request : demand.requests) {
      const Symbol name = request.first;
      std::int64_t most = 0;
      for (const Machine* machine : allowed) most = std::max(most, machine->room.get(name));
      if (most >= needed.get(name)) continue;
      if (name == api::kEphemeralStorage) proposeLargerDisk(cluster_, pool, needed.get(name) - most, out);
      const std::int64_t daemons = needed.get(name) - demand.amounts.get(name);
      return most == 0 ? concat("has no instance type with ", name)
                       : concat("has no instance type with room for ", toString(request.second), ' ', name,
                                ": the largest has ", amountText(name, std::max<std::int64_t>(most - daemons, 0)),
                                daemons > 0 ? " beside its DaemonSets" : "");
    }
    return suitable(allowed, wanted, needed).empty() ? "has no instance type with room for all that the pod asks for"
                                                     : "would be left with fewer types than its minValues";
  }

  static OpenKeys openTo(const Machine& machine) {
    OpenKeys keys;
    for (const auto& label : machine.labels) keys.push_back(label.first);
    return keys;
  }

  const Cluster& cluster_;
  const scale_up::Question& question_;
  const Inventory& inventory_;
  PodId id_;
  const api::Pod& pod_;
};

}  // namespace

scale_up::Advice adviceFor(const Cluster& cluster, const scale_up::Question& question, const outcome::ScaleUp& answer,
                           const Inventory& inventory, Pass& pass) {
  const Adviser adviser(cluster, question, inventory);
  if (answer.result == outcome::Growth::Ignored) return adviser.ofIgnored();
  if (!cluster.pod(question.advised).spec.resourceClaims.empty())
    return {"No node is coming: Karpenter launches none for a pod with a ResourceClaim."};
  const Placement& placement = pass.placementOf(question.advised);
  if (placement.host != nullptr) return adviser.ofHost(*placement.host);
  return placement.planned != nullptr ? adviser.ofPlanned(*placement.planned) : adviser.ofRefused(pass);
}

}  // namespace ksched::karpenter

#include "analysis/fixes/workload_proposals.h"

#include <algorithm>
#include <memory>
#include <string>
#include <string_view>

#include "actors/controllers/blueprint.h"
#include "actors/controllers/replacement.h"
#include "actors/controllers/revision.h"
#include "api/container.h"
#include "api/conventions.h"
#include "api/gang_membership.h"
#include "api/object.h"
#include "api/policies.h"
#include "api/priority_class.h"
#include "api/quantity.h"
#include "api/resource_list.h"
#include "api/well_known.h"
#include "api/workloads.h"
#include "apiserver/api_server.h"
#include "apiserver/defaults.h"
#include "apiserver/limit_range.h"
#include "apiserver/quotas.h"
#include "apiserver/usage.h"
#include "base/lists.h"
#include "base/phrases.h"
#include "base/symbol.h"
#include "base/text.h"
#include "base/warning.h"
#include "cluster/edit.h"
#include "doc/tree.h"
#include "evidence/change.h"
#include "evidence/names.h"
#include "evidence/patch.h"
#include "evidence/revisions.h"
#include "load/codec.h"
#include "load/core_fields.h"
#include "plugins/taints/repair.h"

namespace ksched::analysis {
namespace {

doc::Tree comparable(api::PodTemplate source) {
  source.metadata = {.labels = source.metadata.labels};
  source.metadata.labels.edit().erase(api::kTemplateHashLabel);
  return load::treeOf(source);
}

// Only where the revision before asks the scheduler for something else: a new image is no reason to go back.
void proposeUndo(const Cluster& cluster, const api::Deployment& deployment, const api::Pod& pod, const api::Pod& older,
                 Proposals& out) {
  const auto* earlier = cluster.controllerOf<api::ReplicaSet>(older);
  if (!deployment.stored || earlier == nullptr || revisionOf(cluster, older, pod) == Revision::Newer ||
      api::interchangeable(older, pod))
    return;
  const Ops ops =
      opsOf(doc::mergePatchBetween(comparable(deployment.spec.podTemplate), comparable(earlier->spec.podTemplate)));
  const EditTemplate back{
      .pod = std::make_shared<api::Pod>(pod),
      .ops = ops,
      .earlier = std::static_pointer_cast<const api::ReplicaSet>(cluster.get(earlier->kind(), earlier->key()))};
  if (!ops.empty())
    out.push_back(
        {Action::UndoRollout, "Undo the rollout", {back}, 0.9, "That takes back all of the release, its images too."});
}

class RefusalProposer {
 public:
  RefusalProposer(Cluster& cluster, const api::Pod& sent, Proposals& out)
      : cluster_(cluster), sent_(std::make_shared<api::Pod>(sent)), pod_(sent), out_(out) {
    Warnings unheard;
    apiserver::ApiServer(cluster, unheard).admitPod(pod_);
  }

  void proposePriorityClass() {
    const Symbol typed = pod_.spec.priorityClassName;
    if (typed.empty() || pod_.spec.priority) return;
    std::vector<std::string> names;
    for (const auto* priority : cluster_.all<api::PriorityClass>()) names.push_back(priority->metadata.name.str());
    if (const Symbol meant = meantBy(typed, names); !meant.empty())
      inTemplate({Action::Respell, concat("Name the PriorityClass ", meant, ", not ", typed, ','), {}, 0.1},
                 {Op::set("spec/priorityClassName", meant)});
    api::PriorityClass missing;
    missing.metadata.name = typed;
    // The API server keeps that prefix for its own.
    if (!typed.text().starts_with("system-"))
      out_.push_back({Action::MendAdmission,
                      concat("Create the PriorityClass ", typed),
                      {Create{put(missing).object}},
                      0.5,
                      "Its value, 0, stands for the one that you need, and cannot be changed later."});
    inTemplate({Action::AskForOther, concat("Drop the priorityClassName ", typed)},
               {Op::remove("spec/priorityClassName")});
  }

  void proposeLimitRanges() {
    for (const auto* range : cluster_.all<api::LimitRange>(pod_.metadata.ns)) {
      if (apiserver::checkLimitRange(*range, pod_, cluster_.release()).empty()) continue;
      Ops ops;
      std::vector<std::string> words;
      for (std::size_t index = 0; index < range->limits.size(); ++index)
        widen(range->limits[index], Path("spec/limits") / index, ops, words);
      if (!ops.empty())
        out_.push_back({Action::RaiseLimit,
                        concat("Set ", listed(words), " in ", describe(*range)),
                        {Patch{*range, ops}},
                        0.4,
                        "That holds for the whole namespace."});
    }
    // A default limit below the request makes the pod invalid.
    Ops ops;
    forContainers([&](const Path& path, const api::ResourceRequirements& resources) {
      for (const auto& [name, limit] : resources.limits) {
        if (limit < resources.requests.get(name))
          ops.push_back(Op::set(path / "limits" / name, toString(resources.requests.get(name))));
      }
    });
    if (!ops.empty()) inTemplate({Action::MendAdmission, "Set limits as high as the requests"}, ops);
  }

  void proposeQuota(std::int64_t missing) {
    const apiserver::QuotaObjection objection = apiserver::quotaObjection(cluster_, pod_);
    if (objection.quota == nullptr) return;
    if (objection.used.empty()) return proposeStating(*objection.quota);
    Ops ops;
    std::vector<std::string> words;
    for (const auto& [name, most] : objection.quota->hard) {
      const api::Quantity needed = objection.used.get(name) + objection.usage.get(name) * missing;
      if (!objection.used.contains(name)) continue;
      ops.push_back(Op::set(Path("spec/hard") / name, toString(needed)));
      words.push_back(concat(name, " to ", toString(needed)));
    }
    out_.push_back({Action::RaiseLimit,
                    concat("Raise ", listed(words), " in ", describe(*objection.quota)),
                    {Patch{*objection.quota, ops}},
                    0.4});
  }

 private:
  void inTemplate(Proposal proposal, Ops ops) {
    proposal.changes = {EditTemplate{sent_, std::move(ops)}};
    out_.push_back(std::move(proposal));
  }

  template <class Visit>
  void forContainers(Visit visit) const {
    for (const api::Container& container : pod_.spec.containers)
      visit(Path("spec/containers") / Path::Named{container.name} / "resources", container.resources);
    for (const api::Container& container : pod_.spec.initContainers)
      visit(Path("spec/initContainers") / Path::Named{container.name} / "resources", container.resources);
  }

  void widen(const api::LimitRangeItem& item, const Path& path, Ops& ops, std::vector<std::string>& words) const {
    api::ResourceList highest;
    api::ResourceList lowest = item.min;
    const auto note = [&](const api::ResourceRequirements& resources) {
      api::raiseTo(highest, resources.requests);
      api::raiseTo(highest, resources.limits);
      for (const auto& [name, amount] : resources.requests) {
        if (lowest.contains(name)) lowest[name] = std::min(lowest.get(name), amount);
      }
    };
    if (item.type == "Container")
      forContainers([&](const Path& /*path*/, const api::ResourceRequirements& resources) { note(resources); });
    if (item.type == "Pod") note(apiserver::totalsOf(pod_, cluster_.release()));
    const auto set = [&](std::string_view bound, Symbol name, const api::Quantity& amount) {
      ops.push_back(Op::set(path / bound / name, toString(amount)));
      words.push_back(concat("the ", bound, " of ", name, " to ", toString(amount)));
    };
    for (const auto& [name, most] : item.max) {
      if (most < highest.get(name)) set("max", name, highest.get(name));
    }
    for (const auto& [name, least] : item.min) {
      if (lowest.get(name) < least) set("min", name, lowest.get(name));
    }
  }

  // A quota on cpu or memory needs every container to state it.
  void proposeStating(const api::ResourceQuota& quota) {
    Ops ops;
    std::vector<std::string> words;
    forContainers([&](const Path& path, const api::ResourceRequirements& resources) {
      for (const auto& [resource, usual] : {std::pair(api::kCpu, "100m"), std::pair(api::kMemory, "128Mi")}) {
        const std::string amount =
            resources.requests.contains(resource) ? toString(resources.requests.get(resource)) : usual;
        const bool needsLimit =
            quota.hard.contains(Symbol(concat("limits.", resource))) && !resources.limits.contains(resource);
        const bool needsRequest =
            (quota.hard.contains(resource) || quota.hard.contains(Symbol(concat("requests.", resource)))) &&
            !resources.requests.contains(resource);
        if (!needsLimit && !needsRequest) continue;
        ops.push_back(Op::set(path / (needsLimit ? "limits" : "requests") / resource, amount));
        addOnce(words, concat("a ", resource, needsLimit ? " limit" : " request"));
      }
    });
    inTemplate(
        {Action::MendAdmission, concat("State ", listed(words)), {}, 0.5, "The amounts stand for those that it needs."},
        ops);
  }

  Cluster& cluster_;
  std::shared_ptr<const api::Pod> sent_;
  api::Pod pod_;  // as far as admission got with it
  Proposals& out_;
};

}  // namespace

void proposeForRollout(const Cluster& cluster, const Owner& owner, const api::Pod& pod, Proposals& out) {
  if (pod.stored && controllers::isOutdatedMember(cluster, pod)) {
    out.push_back({Action::LetRollOut,
                   concat("Delete ", toString(pod.key()), ", which is of an earlier template"),
                   {Delete{pod}},
                   0.1});
  }
  const auto* deployment = api::as<api::Deployment>(owner.isPod() ? nullptr : objectOf(cluster, owner));
  // A paused one acts on no strategy, and kubectl undoes nothing of it.
  if (deployment == nullptr || deployment->spec.paused || deployment->spec.strategy.type == api::UpdateType::Recreate)
    return;
  const api::Pod* older = nullptr;
  for (const PodId id : podsOf(cluster, owner)) {
    const api::Pod& other = cluster.pod(id);
    if (controllers::revisionLabelOf(other) != controllers::revisionLabelOf(pod) &&
        (older == nullptr || (other.hasNode() && !older->hasNode())))
      older = &other;
  }
  if (older == nullptr) return;
  const std::int64_t replicas = controllers::wantedPods(*deployment);
  const std::string name = describe(*deployment);
  if (deployment->spec.strategy.maxUnavailable.value_or(apiserver::kDefaultDeploymentShare)
          .of(replicas, /*roundUp=*/false) == 0) {
    out.push_back({Action::LetRollOut,
                   concat("Set maxUnavailable: 1 in ", name),
                   {Patch{*deployment, {Op::set("spec/strategy/rollingUpdate/maxUnavailable", 1)}}},
                   0.4,
                   replicas == 1 ? "Its only replica stops before the next one starts."
                                 : "While it rolls, one replica fewer serves."});
  }
  out.push_back({Action::RecreatePods,
                 concat("Set the strategy Recreate in ", name),
                 {Patch{*deployment,
                        {Op::remove("spec/strategy/rollingUpdate"),
                         Op::set("spec/strategy/type", nameOf(api::UpdateType::Recreate))}}},
                 0.9,
                 "All replicas stop before the new ones start."});
  if (older->hasNode()) proposeUndo(cluster, *deployment, pod, *older, out);
}

void proposeForRefusal(Cluster& cluster, const api::Pod& pod, std::int64_t missing, Proposals& out) {
  RefusalProposer proposer(cluster, pod, out);
  proposer.proposePriorityClass();
  proposer.proposeLimitRanges();
  proposer.proposeQuota(missing);
}

std::vector<PodId> abandonedPodsOf(const Cluster& cluster, const Owner& owner) {
  std::vector<PodId> pods = owner.is(api::StatefulSet::kKind) ? podsOf(cluster, owner) : std::vector<PodId>();
  std::erase_if(pods, [&](PodId id) {
    const NodeId node = cluster.nodeId(cluster.pod(id).spec.nodeName);
    return !cluster.pod(id).terminating() || !node || !api::isDown(cluster.node(node));
  });
  return pods;
}

void proposeForAbandoned(const Cluster& cluster, const Owner& owner, Proposals& out) {
  const std::vector<PodId> pods = abandonedPodsOf(cluster, owner);
  if (pods.empty()) return;
  const NodeId node = cluster.nodeOf(pods[0]);
  out.push_back(plugins::repairing(cluster.node(node), api::meaningOfTaint(api::kUnreachableTaintKey).remedy));
  out.back().node = node;
  Proposal forcing{Action::FinishDeleting,
                   "",
                   {},
                   0.7,
                   "Only once the machine is surely off: otherwise two pods of one name may write to the same data."};
  std::vector<std::string> names;
  for (const PodId pod : pods) {
    names.push_back(toString(cluster.pod(pod).key()));
    forcing.changes.emplace_back(Delete{cluster.pod(pod), /*force=*/true});
  }
  forcing.summary = "Force-delete " + someOf(names);
  out.push_back(std::move(forcing));
}

}  // namespace ksched::analysis

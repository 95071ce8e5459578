#include "analysis/fixes/carry_out.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "actors/controllers/blueprint.h"
#include "actors/controllers/clone_node.h"
#include "actors/controllers/replacement.h"
#include "actors/controllers/rollout.h"
#include "actors/evacuation/evacuation.h"
#include "actors/kueue/jobs.h"
#include "analysis/fixes/template_edit.h"
#include "api/gangs.h"
#include "api/node.h"
#include "api/object.h"
#include "api/pod.h"
#include "api/policies.h"
#include "api/priority_class.h"
#include "api/storage.h"
#include "api/workloads.h"
#include "apiserver/api_server.h"
#include "apiserver/classes.h"
#include "apiserver/defaults.h"
#include "apiserver/label_keys.h"
#include "apiserver/limit_range.h"
#include "apiserver/quotas.h"
#include "base/warning.h"
#include "cluster/edit.h"
#include "cluster/ids.h"
#include "cluster/owner.h"
#include "doc/tree.h"
#include "evidence/patch.h"
#include "evidence/proposal.h"
#include "outcome/outcome.h"
#include "outcome/pod_outcome.h"
#include "world/settle.h"

namespace ksched::analysis {
namespace {

using Way = TemplatePlace::Way;

// A patch shows only part of a template, so the digest that is read from it means nothing.
api::ObjectPtr patchedWorkload(const api::Object& workload, const Ops& ops, const api::Object& digestFrom) {
  const std::shared_ptr<api::Object> next = patchedBy(workload, ops);
  if (next)
    const_cast<api::ControllerSpec*>(api::controllerSpecOf(*next))->templateDigest =
        api::controllerSpecOf(digestFrom)->templateDigest;
  return next;
}

class Hands {
 public:
  // With no scheduler, it is a preview.
  Hands(Cluster& cluster, const scheduler::Scheduler* scheduler) : cluster_(cluster), scheduler_(scheduler) {}

  bool apply(const Changes& changes) {
    return std::ranges::all_of(changes, [this](const Change& change) {
      return std::visit([this](const auto& one) { return make(one); }, change);
    });
  }

 private:
  api::ObjectPtr find(const Target& target) const { return cluster_.get(*target.kind, target.key); }
  std::shared_ptr<const api::Pod> podAt(api::NamespacedName key) const {
    return std::static_pointer_cast<const api::Pod>(cluster_.get(api::Pod::kKind, key));
  }

  bool make(const Otherwise& change) {
    cluster_.applyAll(change.edits);
    return true;
  }

  bool make(const AddNodes& change) {
    const NodeId like = cluster_.nodeId(change.like);
    if (!like) return false;
    for (api::ObjectPtr& object : controllers::cloneNode(cluster_, like, change.count)) {
      if (api::as<api::Node>(object) != nullptr && !change.differences.empty())
        object = patchedBy(*object, change.differences);
      if (!object) return false;
      cluster_.apply(Put{std::move(object)});
    }
    return true;
  }

  bool make(const Create& change) {
    if (const auto* claim = api::as<api::PersistentVolumeClaim>(change.object))
      return server_.createClaim(*claim).empty();
    if (const auto* group = api::as<api::NativePodGroup>(change.object)) {
      server_.createGroup(*group);
    } else {
      cluster_.apply(Put{change.object});
    }
    return true;
  }

  bool make(const Delete& change) {
    const api::ObjectPtr object = find(change.target);
    const auto* pod = api::as<api::Pod>(object);
    if (pod == nullptr) return cluster_.apply(Remove{change.target.kind, change.target.key}).before != nullptr;
    // A pending pod comes back as it was, so the preview leaves it.
    const bool isOutdated = pod->pending() && controllers::isOutdatedMember(cluster_, *pod);
    if (scheduler_ == nullptr && pod->pending() && !isOutdated) return true;
    server_.deletePod(*pod);
    if ((scheduler_ != nullptr || isOutdated) && pod->metadata.controller() != nullptr)
      controllers::replacePod(server_, *pod, "deleted");
    return true;
  }

  bool make(const Move& change) {
    const NodeId node = cluster_.nodeId(change.node);
    std::vector<PodId> pods;
    for (const api::NamespacedName key : change.pods) pods.push_back(cluster_.podId(key));
    if (!std::ranges::all_of(pods, [&](PodId pod) { return pod && cluster_.nodeOf(pod) == node; })) return false;
    if (scheduler_ == nullptr) {
      for (const PodId pod : pods) server_.deletePod(cluster_.pod(pod));
      return true;
    }
    const api::ObjectPtr before = cluster_.get(api::Node::kKind, {{}, change.node});
    cluster_.apply(evacuation::cordoned(cluster_.node(node)));
    evacuation::evictInTurn(cluster_, pods);
    const outcome::Outcome moved =
        world::settle(cluster_, {.scheduler = scheduler_, .only = std::vector<PodId>(), .remakesAllVictims = true});
    cluster_.apply(Put{before});
    return !cluster_.has(evacuation::Drain::kKind) &&
           std::ranges::all_of(
               moved.pods, [](const outcome::PodOutcome& pod) { return pod.result != outcome::Result::Unschedulable; });
  }

  bool make(const Patch& change) {
    const api::ObjectPtr before = find(change.target);
    if (before && api::controllerSpecOf(*before) != nullptr)
      return updateWorkload(before, patchedWorkload(*before, change.ops, *before), /*stepsInPreview=*/true);
    const api::ObjectPtr after = before ? patchedBy(*before, change.ops) : nullptr;
    if (!after) return false;
    const auto* node = api::as<api::Node>(after);
    cluster_.apply(node != nullptr && !node->spec.unschedulable ? evacuation::uncordoned(*node) : Put{after});
    return true;
  }

  bool make(const Replace& change) {
    if (change.target.kind == &api::Pod::kKind) return changePod(change.target.key, change.ops, /*inPlace=*/false);
    if (change.target.kind != &api::PersistentVolumeClaim::kKind) return make(Patch{change.target, change.ops});
    // The old one goes first, so a refusal loses the claim.
    const api::ObjectPtr before = cluster_.apply(Remove{change.target.kind, change.target.key}).before;
    const auto after =
        std::static_pointer_cast<api::PersistentVolumeClaim>(before ? patchedBy(*before, change.ops) : nullptr);
    return after && server_.admitClaim(*after).empty() && cluster_.apply(Put{after}).after != nullptr;
  }

  bool make(const EditTemplate& change) {
    const TemplatePlace place(cluster_, change);
    const auto changeAll = [&](const std::vector<api::NamespacedName>& pods, bool inPlace) {
      return std::ranges::all_of(pods, [&](api::NamespacedName pod) { return changePod(pod, change.ops, inPlace); });
    };
    if (place.way == Way::None) return false;
    if (place.way == Way::Pods) return changeAll(place.pending, canPatchInPlace(change.ops));
    const std::optional<Ops> found = opsAt(cluster_, place, change);
    if (!found) return false;
    const Ops& ops = *found;
    if (!place.workload) {
      doc::Tree shown = documentAt(cluster_, place, *change.pod);
      const bool keepsRunningPods =
          scheduler_ == nullptr || (place.way == Way::Recreate && !place.owner.is(api::StatefulSet::kKind));
      return applyOps(shown, ops) && changeAll(place.pending, false) &&
             (keepsRunningPods || changeAll(place.running, false));
    }
    const bool undoes = change.earlier && scheduler_ != nullptr;
    const api::ObjectPtr after = patchedWorkload(
        *place.workload, ops, undoes ? static_cast<const api::Object&>(*change.earlier) : *place.workload);
    if (scheduler_ == nullptr) return updateWorkload(place.workload, after, false) && changeAll(place.pending, false);
    // A manifest is applied as edited, so the pods of its faulty version never are.
    for (const auto* pods : {&place.pending, &place.running}) {
      for (const api::NamespacedName key : *pods) {
        const std::shared_ptr<const api::Pod> pod = podAt(key);
        const bool neverWas = !place.workload->stored && !pod->stored && !pod->remade;
        if (neverWas || place.way == Way::Job || (place.way == Way::Recreate && pod->pending()))
          server_.deletePod(*pod);
      }
    }
    if (place.way == Way::Job && after) {
      // The copy joins the end of Kueue's line.
      kueue::dropWorkloadOf(cluster_, *place.workload);
      std::const_pointer_cast<api::Object>(after)->metadata.creationTimestamp.reset();
    }
    return updateWorkload(place.workload, after, false);
  }

  bool updateWorkload(const api::ObjectPtr& before, const api::ObjectPtr& after, bool stepsInPreview) {
    if (!after) return false;
    if (scheduler_ == nullptr && !stepsInPreview) return cluster_.apply(Put{after}).after != nullptr;
    // For the revision that a pod of the stored template has.
    const api::ObjectPtr stored = initialLookup(cluster_)(before->kind(), before->key());
    const controllers::Rollout* earlier = controllers::rolloutOf(cluster_, asOwner(*before));
    const bool sameCount = api::controllerSpecOf(*before)->replicas == api::controllerSpecOf(*after)->replicas;
    for (controllers::Rollout& rollout : controllers::rolloutsOf(cluster_, after, stored.get(), {.resumes = true})) {
      if (earlier != nullptr && sameCount) rollout.replicas = earlier->replicas;
      cluster_.apply(put(std::move(rollout)));
    }
    cluster_.apply(Put{after});
    if (scheduler_ == nullptr) world::settle(cluster_, {});
    return true;
  }

  bool changePod(api::NamespacedName key, const Ops& ops, bool inPlace) {
    const std::shared_ptr<const api::Pod> before = podAt(key);
    const auto after = std::static_pointer_cast<api::Pod>(before ? patchedBy(*before, ops) : nullptr);
    if (!after) return false;
    if (after->spec.resourceClaims != before->spec.resourceClaims) after->status.resourceClaimStatuses = {};
    if (scheduler_ == nullptr || inPlace) {
      admitAgain(*before, *after);
      return cluster_.apply(Put{after}).after != nullptr;
    }
    // The old one goes first, so a refusal loses the pod.
    server_.deletePod(*before);
    admitAgain(*before, *after);
    return server_.recreatePod(*after, key.name).empty();
  }

  // What admission would work out anew.
  void admitAgain(const api::Pod& before, api::Pod& pod) {
    if (pod.spec.priorityClassName != before.spec.priorityClassName) {
      pod.spec.priority.reset();
      pod.spec.preemptionPolicy = api::PreemptionPolicy::Unset;
      cluster_.index<apiserver::Classes>().applyPriority(pod.spec, warnings_);
    }
    if (pod.spec.containers != before.spec.containers) apiserver::applyDefaults(pod.spec, cluster_.release());
    if (pod.spec.affinity != before.spec.affinity) {
      api::Pod merged = pod;
      apiserver::avoidSecondMerge(merged);
      apiserver::mergeLabelKeys(merged, cluster_.release());
      pod.spec.affinity = merged.spec.affinity;
    }
    if (pod.spec.resourceClaims != before.spec.resourceClaims) server_.makeDeviceClaims(pod);
  }

  Cluster& cluster_;
  const scheduler::Scheduler* scheduler_;
  Warnings warnings_;
  apiserver::ApiServer server_{cluster_, warnings_};
};

// Whether `more` has become part of `change`.
bool absorbs(const Cluster& cluster, Change& change, const Change& more) {
  if (change.index() != more.index()) return false;
  const auto joins = [&]<class Type>(auto same) {
    auto* own = std::get_if<Type>(&change);
    if (own == nullptr || !same(*own, std::get<Type>(more))) return false;
    own->ops.insert(own->ops.end(), std::get<Type>(more).ops.begin(), std::get<Type>(more).ops.end());
    return true;
  };
  const auto sameTarget = [](const auto& a, const auto& b) { return a.target == b.target; };
  const auto sameOwner = [&](const EditTemplate& a, const EditTemplate& b) {
    return ownerOf(cluster, *a.pod) == ownerOf(cluster, *b.pod);
  };
  if (auto* nodes = std::get_if<AddNodes>(&change); nodes != nullptr && nodes->like == std::get<AddNodes>(more).like &&
                                                    nodes->needs == std::get<AddNodes>(more).needs) {
    nodes->count += std::get<AddNodes>(more).count;
    return true;
  }
  return joins.operator()<Patch>(sameTarget) || joins.operator()<Replace>(sameTarget) ||
         joins.operator()<EditTemplate>(sameOwner);
}

}  // namespace

Changes combined(const Cluster& cluster, const FixSteps& steps) {
  Changes all;
  for (const Proposal* step : steps) {
    for (const Change& change : step->changes) {
      if (step->stopsAtFailure ||
          std::ranges::none_of(all, [&](Change& earlier) { return absorbs(cluster, earlier, change); }))
        all.push_back(change);
    }
  }
  std::ranges::stable_partition(all,
                                [](const Change& change) { return !std::holds_alternative<EditTemplate>(change); });
  return all;
}

bool preview(Cluster& cluster, const Changes& changes) { return Hands(cluster, nullptr).apply(changes); }

bool carryOut(Cluster& cluster, const Changes& changes, const scheduler::Scheduler& scheduler) {
  return Hands(cluster, &scheduler).apply(changes);
}

}  // namespace ksched::analysis

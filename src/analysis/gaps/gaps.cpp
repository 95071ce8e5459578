#include "analysis/gaps/gaps.h"

#include <algorithm>
#include <unordered_set>

#include "api/disruption_budget.h"
#include "api/event.h"
#include "api/namespace.h"
#include "api/object.h"
#include "api/pod.h"
#include "api/resource_claim.h"
#include "api/storage.h"
#include "api/volcano.h"
#include "api/well_known.h"
#include "api/workloads.h"
#include "base/lists.h"
#include "base/phrases.h"
#include "base/text.h"
#include "cluster/edit.h"
#include "load/kinds.h"

namespace ksched::analysis {
namespace {

constexpr std::size_t kNamespacesNoted = 4;
constexpr std::string_view kStorageResources = "pvc,pv,storageclasses,csinodes,csidrivers,csistoragecapacities";
constexpr std::string_view kDeviceResources = "resourceclaims,resourceclaimtemplates,resourceslices,deviceclasses";

Warning gapWarning(std::string_view code, std::string_view what, std::string_view resources, bool namespaced) {
  return {std::string(code),
          concat(what, "; add the output of: kubectl get ", resources, namespaced ? " -A" : "", " -o json")};
}

// A custom kind needs its group: Kueue's workloads are not Kubernetes'.
std::string kubectlWord(const api::Kind& kind) {
  return load::entryOf(kind).inDump ? std::string(kind.resource) : load::qualifiedResource(kind);
}

bool holdsSystemPods(Symbol ns) { return ns == api::kSystemNamespace || ns.text().starts_with("openshift-"); }

bool readsNamespaceLabels(const api::PodAffinityTerm& term) {
  return term.namespaceSelector && !term.namespaceSelector->empty();
}

bool readsNamespaceLabels(const api::PodAffinity& terms) {
  return std::ranges::any_of(terms.required, [](const auto& term) { return readsNamespaceLabels(term); }) ||
         std::ranges::any_of(terms.preferred,
                             [](const auto& term) { return readsNamespaceLabels(term.podAffinityTerm); });
}

struct SchedulersSeen final : Index {
  explicit SchedulersSeen(const Cluster& cluster) {
    for (const api::ObjectPtr& object : cluster.initialObjects()) {
      const auto* pod = api::as<api::Pod>(object);
      if (pod == nullptr) continue;
      const api::Condition* tried = pod->hasNode() ? nullptr : api::scheduledCondition(*pod);
      if (pod->hasNode() || (tried != nullptr && tried->reason != "SchedulingGated"))
        names.insert(pod->schedulerName());
    }
  }
  void update(const Delta& /*change*/) override {}

  std::unordered_set<Symbol> names;
};

}  // namespace

bool isAnswered(const Cluster& cluster, Symbol schedulerName) {
  return cluster.index<SchedulersSeen>().names.contains(schedulerName);
}

Gaps::Gaps(const api::Snapshot& snapshot) {
  for (const api::Kind* kind : snapshot.listedKinds) holdings_[kind].listed = true;
  for (const auto& [kind, warning] : snapshot.refusedKinds) holdings_[kind].refusal = warning;
  for (const auto* objects : {&snapshot.objects, &snapshot.replaced}) {
    for (const api::ObjectPtr& object : *objects) {
      if (!object->stored) continue;
      std::vector<Symbol>& namespaces = holdings_[&object->kind()].namespaces;
      const Symbol ns = object->metadata.ns;
      if (namespaces.size() < kNamespacesNoted && !contains(namespaces, ns)) namespaces.push_back(ns);
      if (const auto* node = api::as<api::Node>(object)) {
        hasKubelets_ = hasKubelets_ || (!node->metadata.uid.empty() && !node->status.nodeInfo.kubeletVersion.empty());
      } else if (const auto* pod = api::as<api::Pod>(object); pod != nullptr && pod->spec.affinity.isSet()) {
        repelsByNamespace_ = repelsByNamespace_ || readsNamespaceLabels(pod->spec.affinity->podAntiAffinity);
      }
    }
  }
  for (const load::KindEntry& row : load::allKinds()) {
    const load::GapRule& rule = row.gap;
    if (rule.use.empty() || !(lacks(*row.kind) || holding(*row.kind).refusal)) continue;
    if (rule.oftenHasNone && !holding(*row.kind).refusal && (!hasKubelets_ || isOurDump())) continue;
    const auto shows = [&rule](const api::ObjectPtr& object) { return object->stored && rule.shownBy(*object); };
    if (rule.shownBy == nullptr || std::ranges::any_of(snapshot.objects, shows)) lacking_.push_back(row.kind);
  }
  isStored_ = !holding(api::Node::kKind).namespaces.empty() || !holding(api::Pod::kKind).namespaces.empty();

  for (const api::Kind* kind : snapshot.cutKinds) {
    if (kind == &api::Event::kKind) continue;
    general_.push_back(gapWarning("CutList", concat("the list of ", kind->resource, " ends before its last page"),
                                  kind->resource, kind->namespaced));
  }
  const auto isOpen = [&](const api::Kind& kind) {
    return !holding(kind).listed && !contains(snapshot.cutKinds, &kind);
  };
  if (isOpen(api::Node::kKind)) findMissingNodes(snapshot);
  for (const std::string& omission : snapshot.omissions) {
    general_.push_back(gapWarning("MissingPods", concat(omission, ", and nodes may look emptier than they are"),
                                  api::Pod::kKind.resource, true));
  }
  if (isOpen(api::Pod::kKind) && hasKubelets_ && snapshot.omissions.empty()) findMissingPods(snapshot);
}

const Gaps::Holding& Gaps::holding(const api::Kind& kind) const {
  static const Holding nothing;
  const auto found = holdings_.find(&kind);
  return found != holdings_.end() ? found->second : nothing;
}

bool Gaps::lacks(const api::Kind& kind) const { return !holding(kind).listed && holding(kind).namespaces.empty(); }

// For the kinds of load::dumpCommand() that a cluster may well have none of. A List does not say which kinds were
// asked for, but every running cluster has CSINodes, and who saves those saves the others.
bool Gaps::wasLeftOut(const api::Kind& kind, Symbol ns) const {
  const Holding& held = holding(kind);
  const Holding& witness = holding(api::CsiNode::kKind);
  if (held.listed || (!witness.listed && !witness.namespaces.empty())) return false;
  // Without -A, kubectl gives one namespace.
  return held.namespaces.empty() || (!ns.empty() && held.namespaces.size() == 1 && held.namespaces[0] != ns);
}

// Every running cluster has both kinds, and no common command but load::dumpCommand() asks for both.
bool Gaps::isOurDump() const {
  return std::ranges::all_of(std::array{&api::CsiNode::kKind, &api::DaemonSet::kKind}, [this](const api::Kind* kind) {
    return !holding(*kind).listed && !holding(*kind).namespaces.empty();
  });
}

// The command is of no use to someone whom the server has just refused, so the warning of that refusal stands in.
Warning Gaps::missingKindGap(const api::Kind& kind, std::string_view use, std::string_view resources) const {
  // Unlike the List of `kubectl get`, the server's own says what it is empty of.
  if (load::entryOf(kind).gap.oftenHasNone && !holding(kind).refusal) {
    return {"MissingKind",
            concat("the input lacks ", kind.name, " objects, ", use, "; add the output of: kubectl get --raw /api",
                   kind.group().empty() ? "/" : "s/", kind.apiVersion, '/', kind.resource)};
  }
  return holding(kind).refusal.value_or(gapWarning(
      "MissingKind", concat("the input lacks ", kind.name, " objects, ", use),
      resources.empty() ? kubectlWord(kind) : std::string(resources), kind.namespaced || !resources.empty()));
}

void Gaps::findMissingNodes(const api::Snapshot& snapshot) {
  std::unordered_set<Symbol> known;
  for (const api::Node* node : snapshot.all<api::Node>()) known.insert(node->metadata.name);
  const bool noNodes = known.empty();
  if (!noNodes && !hasKubelets_) return;
  const auto isEvent = [](const api::ObjectPtr& object) { return &object->kind() == &api::Event::kKind; };
  bool needsNodes = std::ranges::all_of(snapshot.objects, isEvent);
  std::vector<std::string> missing;
  for (const api::ObjectPtr& object : snapshot.objects) {
    const auto* pod = api::as<api::Pod>(object);
    if (pod == nullptr) {
      needsNodes = needsNodes || (noNodes && !object->stored && api::controllerSpecOf(*object) != nullptr);
    } else if (pod->pending()) {
      needsNodes = true;
    } else if (!pod->ended() && !pod->terminating() && !pod->metadata.uid.empty() &&
               known.insert(pod->spec.nodeName).second) {
      missing.push_back(pod->spec.nodeName.str());
    }
  }
  std::ranges::sort(missing);
  if (noNodes && (needsNodes || !missing.empty())) {
    general_.push_back(missingKindGap(api::Node::kKind, "so no pod can fit"));
  } else if (!missing.empty()) {
    general_.push_back(holding(api::Node::kKind)
                           .refusal.value_or(gapWarning("MissingNodes",
                                                        concat("pods run on ", counted(missing.size(), "node"),
                                                               " that the input lacks: ", someOf(missing)),
                                                        api::Node::kKind.resource, false)));
  }
}

// A running cluster has pods of its own, and those of its users lie elsewhere.
void Gaps::findMissingPods(const api::Snapshot& snapshot) {
  bool bound = false, system = false, others = false;
  for (const api::ObjectPtr& object : snapshot.objects) {
    const auto* pod = api::as<api::Pod>(object);
    if (pod == nullptr || !pod->stored) continue;
    bound = bound || pod->hasNode();
    system = system || holdsSystemPods(pod->metadata.ns);
    others = others || (pod->metadata.ns != api::kSystemNamespace && pod->metadata.ns != api::kDefaultNamespace);
    if (bound && system && others) return;
  }
  std::vector<std::string> names;
  for (const Symbol ns : holding(api::Pod::kKind).namespaces) names.push_back(ns.str());
  std::ranges::sort(names);
  const std::string what = !bound ? "no pod that is on a node"
                           : names.size() == kNamespacesNoted
                               ? "no pod of namespace kube-system"
                               : concat("only the pods of namespace", names.size() == 1 ? " " : "s ", listed(names));
  general_.push_back(holding(api::Pod::kKind)
                         .refusal.value_or(gapWarning(
                             "MissingPods", concat("the input has ", what, ", so nodes may look emptier than they are"),
                             api::Pod::kKind.resource, true)));
}

Warnings Gaps::affecting(const Cluster& cluster, const api::Pod& pod, const outcome::PodOutcome& answer) const {
  using outcome::Result;
  if (answer.result == Result::Skipped && pod.pending() && !pod.terminating() &&
      pod.schedulerName() != api::kDefaultScheduler && pod.schedulerName() != api::kVolcanoScheduler &&
      isAnswered(cluster, pod.schedulerName())) {
    return {{"UnknownScheduler", concat("the scheduler ", pod.schedulerName(),
                                        " is not known, and neither is what it does with its pods; if it is a "
                                        "kube-scheduler, pass its --config")}};
  }
  if (answer.result == Result::Skipped || answer.result == Result::Refused) return {};
  const bool gated = answer.result == Result::Gated;
  Warnings found = gated ? Warnings() : general_;
  if (!isStored_) return found;
  for (const api::Kind* kind : lacking_) {
    const load::GapRule& rule = load::entryOf(*kind).gap;
    if ((rule.forPod != nullptr && !rule.forPod(pod)) || (rule.onlyIfUnplaced && !answer.node.empty())) continue;
    found.push_back(missingKindGap(*kind, rule.use));
  }
  if (!pod.spec.schedulingGates.empty()) return found;
  if (const api::Kind* kind = missingForDevices(cluster, pod)) {
    found.push_back(missingKindGap(*kind, "which pods with device claims need", kDeviceResources));
  }
  if (gated) return found;
  for (const api::Volume& volume : pod.spec.volumes) {
    const Symbol claim = api::claimNameOf(pod, volume);
    if (const api::Kind* kind = claim.empty() ? nullptr : missingForVolume(cluster, pod.metadata.ns, claim)) {
      found.push_back(missingKindGap(*kind, "which pods with volumes need", kStorageResources));
      break;
    }
  }
  checkPlacement(pod, answer, found);
  return found;
}

// Follows the claim as the scheduler does, to the first object that should be there.
const api::Kind* Gaps::missingForVolume(const Cluster& cluster, Symbol ns, Symbol claimName) const {
  const auto* claim = cluster.find<api::PersistentVolumeClaim>(ns, claimName);
  if (claim == nullptr)
    return wasLeftOut(api::PersistentVolumeClaim::kKind, ns) ? &api::PersistentVolumeClaim::kKind : nullptr;
  const api::Kind& volumes = api::PersistentVolume::kKind;
  if (!claim->spec.volumeName.empty()) {
    if (cluster.find<api::PersistentVolume>(claim->spec.volumeName) == nullptr && lacks(volumes)) return &volumes;
  } else if (const auto* type = cluster.find<api::StorageClass>(claim->className())) {
    if (!type->provisions() && !cluster.has(volumes) && wasLeftOut(volumes)) return &volumes;
    const auto* driver = cluster.find<api::CsiDriver>(type->provisioner);
    const api::Kind& room = api::CsiStorageCapacity::kKind;
    if (driver != nullptr && driver->spec.storageCapacity && !cluster.has(room) && lacks(room)) return &room;
  } else if (wasLeftOut(api::StorageClass::kKind)) {
    return &api::StorageClass::kKind;
  }
  return hasKubelets_ && lacks(api::CsiNode::kKind) ? &api::CsiNode::kKind : nullptr;
}

const api::Kind* Gaps::missingForDevices(const Cluster& cluster, const api::Pod& pod) const {
  if (pod.spec.resourceClaims.empty()) return nullptr;
  const auto fromTemplate = [](const api::PodResourceClaim& claim) { return claim.resourceClaimName.empty(); };
  const bool needsTemplate = !pod.stored && std::ranges::any_of(*pod.spec.resourceClaims, fromTemplate);
  for (const api::Kind* kind : {needsTemplate ? &api::ResourceClaimTemplate::kKind : &api::ResourceClaim::kKind,
                                &api::DeviceClass::kKind, &api::ResourceSlice::kKind}) {
    if (!cluster.has(*kind) && lacks(*kind)) return kind;
  }
  return nullptr;
}

void Gaps::checkPlacement(const api::Pod& pod, const outcome::PodOutcome& answer, Warnings& found) const {
  const api::Affinity& affinity = *pod.spec.affinity;
  if (lacks(api::Namespace::kKind) && (repelsByNamespace_ || readsNamespaceLabels(affinity.podAffinity) ||
                                       readsNamespaceLabels(affinity.podAntiAffinity))) {
    found.push_back(missingKindGap(api::Namespace::kKind, "whose labels a namespaceSelector reads"));
  }
  if (!hasKubelets_) return;
  if (answer.preemption && wasLeftOut(api::PodDisruptionBudget::kKind)) {
    found.push_back(missingKindGap(api::PodDisruptionBudget::kKind, "which bear on the victims of preemption"));
  }
  // With no constraints of its own, a pod is spread by the selector of its controller.
  const api::OwnerReference* owner = pod.metadata.controller();
  if (answer.node.empty() || owner == nullptr || !pod.stored || !pod.spec.topologySpreadConstraints.empty()) return;
  for (const api::Kind* kind :
       {&api::ReplicaSet::kKind, &api::StatefulSet::kKind, &api::ReplicationController::kKind}) {
    if (owner->kind == kind->name && owner->apiVersion == kind->apiVersion && lacks(*kind)) {
      found.push_back(
          missingKindGap(*kind, "which bear on the choice among nodes that fit", concat(kind->resource, ",services")));
    }
  }
}

}  // namespace ksched::analysis

#include "cluster/owner.h"

#include <map>

#include "api/pod.h"
#include "api/well_known.h"
#include "api/workloads.h"
#include "base/maps.h"
#include "base/text.h"
#include "cluster/pod_order.h"

namespace ksched {

namespace {

// By the name of their controller, or their own. A ReplicaSet's name starts with that of its owner.
class PodsByController final : public Index {
 public:
  using ByName = std::map<std::string_view, std::vector<PodId>>;

  explicit PodsByController(const Cluster& cluster) {
    std::vector<PodId>* last = nullptr;
    api::NamespacedName lastKey;
    for (std::size_t slot = 0; slot < cluster.podSlots(); ++slot) {
      if (!cluster.exists(PodId(slot))) continue;
      const api::NamespacedName key = keyOf(cluster.pod(PodId(slot)));
      if (last == nullptr || key != lastKey) last = &listOf(lastKey = key);
      last->emplace_back(slot);
    }
  }

  void update(const Delta& change) override {
    if (!change.pod || (change.before && change.after && keyOf(*change.before) == keyOf(*change.after))) return;
    if (change.after) listOf(keyOf(*change.after)).push_back(change.pod);
    if (!change.before) return;
    // A rollback removes the newest first.
    std::vector<PodId>& pods = listOf(keyOf(*change.before));
    *std::find(pods.rbegin(), pods.rend(), change.pod) = pods.back();
    pods.pop_back();
  }

  const ByName& in(Symbol ns) const { return entryOrEmpty(pods_, ns); }

 private:
  static api::NamespacedName keyOf(const api::Object& pod) {
    const api::OwnerReference* controller = pod.metadata.controller();
    return {pod.metadata.ns, controller != nullptr ? controller->name : pod.metadata.name};
  }
  std::vector<PodId>& listOf(api::NamespacedName key) { return pods_[key.ns][key.name.text()]; }

  std::unordered_map<Symbol, ByName> pods_;
};

struct InitialObjects final : Index {
  explicit InitialObjects(const Cluster& cluster) : find(api::lookupIn(cluster.initialObjects())) {}
  void update(const Delta& /*change*/) override {}

  api::Lookup find;
};

}  // namespace

Owner asOwner(const api::Object& workload) {
  return {Symbol(workload.kind().name), workload.key(), workload.kind().group().find('.') != std::string_view::npos};
}

api::ObjectPtr objectOf(const Cluster& cluster, const Owner& owner) {
  const api::Kind* kind = owner.isPod() ? &api::Pod::kKind : api::workloadKindNamed(owner.kind);
  return kind != nullptr && !owner.custom ? cluster.get(*kind, owner.key) : nullptr;
}

std::vector<PodId> podsOf(const Cluster& cluster, const Owner& owner) {
  const PodsByController::ByName& byName = cluster.index<PodsByController>().in(owner.key.ns);
  std::vector<PodId> pods = entryOrEmpty(byName, owner.key.name.text());
  const std::string prefix = concat(owner.key.name, '-');
  for (auto at = byName.lower_bound(prefix); at != byName.end() && at->first.starts_with(prefix); ++at)
    pods.insert(pods.end(), at->second.begin(), at->second.end());
  std::erase_if(pods, [&](PodId id) {
    const api::Pod& pod = cluster.pod(id);
    const api::OwnerReference* controller = pod.metadata.controller();
    const bool direct = controller != nullptr &&
                        Owner{controller->kind, {owner.key.ns, controller->name}, controller->isCustom()} == owner;
    return pod.ended() || (!direct && ownerOf(cluster, pod) != owner);
  });
  sortByArrival(cluster, pods);
  return pods;
}

std::vector<PodId> podsIn(const Cluster& cluster, Symbol ns) {
  std::vector<PodId> pods;
  for (const auto& [name, some] : cluster.index<PodsByController>().in(ns))
    pods.insert(pods.end(), some.begin(), some.end());
  return pods;
}

api::Lookup lookupIn(const Cluster& cluster) {
  return [&cluster](const api::Kind& kind, api::NamespacedName key) { return cluster.get(kind, key); };
}

const api::Lookup& initialLookup(const Cluster& cluster) { return cluster.index<InitialObjects>().find; }

const api::PodTemplate* templateOf(const Cluster& cluster, const api::Pod& pod) {
  const api::ObjectPtr holder = api::templateHolderOf(lookupIn(cluster), pod);
  return holder ? &api::controllerSpecOf(*holder)->podTemplate : nullptr;
}

Owner ownerOf(const Cluster& cluster, const api::Pod& pod) {
  const Symbol ns = pod.metadata.ns;
  const api::OwnerReference* controller = pod.metadata.controller();
  if (controller == nullptr) return {Symbol(api::Pod::kKind.name), pod.key()};
  const auto namedBy = [ns](const api::OwnerReference& one) { return Owner{one.kind, {ns, one.name}, one.isCustom()}; };
  if (!controller->is(api::ReplicaSet::kKind)) return namedBy(*controller);

  if (const auto* replicaSet = cluster.controllerOf<api::ReplicaSet>(pod)) {
    const api::OwnerReference* above = replicaSet->metadata.controller();
    return namedBy(above != nullptr ? *above : *controller);
  }
  // A Deployment names its ReplicaSets after itself and the template's hash.
  const std::string suffix = concat('-', pod.labels().get(api::kTemplateHashLabel));
  std::string_view name = controller->name.text();
  if (!name.ends_with(suffix)) return namedBy(*controller);
  name.remove_suffix(suffix.size());
  return {Symbol(api::Deployment::kKind.name), {ns, Symbol(name)}};
}

std::string toString(const Owner& owner) { return concat(owner.kind, ' ', api::toString(owner.key)); }

}  // namespace ksched

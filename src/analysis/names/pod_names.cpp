#include "analysis/names/pod_names.h"

#include <algorithm>
#include <functional>
#include <set>
#include <string>

#include "analysis/names/kind_words.h"
#include "api/gangs.h"
#include "api/workloads.h"
#include "base/phrases.h"
#include "cluster/owner.h"
#include "load/kinds.h"

namespace ksched::analysis {
namespace {

// Empty unless the word names a kind that ownerOf() can give.
std::string_view workloadKind(std::string_view word) {
  const api::Kind* kind = kindNamed(word);
  const bool isWorkload = kind != nullptr && load::entryOf(*kind).role == load::Role::Workload;
  return isWorkload && kind != &api::CronJob::kKind ? kind->name : "";
}

std::vector<PodId> podsWhere(const Cluster& cluster, std::optional<Symbol> ns,
                             const std::function<bool(const api::Pod&)>& wanted) {
  std::vector<PodId> pods;
  for (std::size_t i = 0; i < cluster.podSlots(); ++i) {
    const PodId id(i);
    if (cluster.exists(id) && (!ns || cluster.pod(id).metadata.ns == *ns) && wanted(cluster.pod(id)))
      pods.push_back(id);
  }
  return pods;
}

std::vector<PodId> pendingIfAny(const Cluster& cluster, std::vector<PodId> pods) {
  const auto keep = [&](auto wanted) {
    if (std::any_of(pods.begin(), pods.end(), wanted)) std::erase_if(pods, std::not_fn(wanted));
  };
  keep([&](PodId id) { return cluster.pod(id).pending(); });
  keep([&](PodId id) { return cluster.pod(id).pending() || cluster.pod(id).status.phase == api::PodPhase::Pending; });
  return pods;
}

std::vector<std::string> namespacesOf(const Cluster& cluster, const std::vector<PodId>& pods) {
  std::set<std::string> names;
  for (const PodId id : pods) names.insert(cluster.pod(id).metadata.ns.str());
  return {names.begin(), names.end()};
}

// What users type, and how to find it.
struct PodQuery {
  std::string_view kind;  // empty for a pod
  std::string_view name;

  std::string shown() const { return concat(kind.empty() ? "pod " : concat("pod of ", kind, ' '), goQuoted(name)); }

  bool isOwnedBy(const Cluster& cluster, const api::Pod& pod) const {
    const api::OwnerReference* controller = pod.metadata.controller();
    if (controller == nullptr) return false;
    if (controller->kind == kind) return controller->name == name;
    if (!controller->name.text().starts_with(name)) return false;
    const Owner owner = ownerOf(cluster, pod);
    return owner.kind == kind && owner.key.name == name;
  }
  std::vector<PodId> exact(const Cluster& cluster, std::optional<Symbol> ns) const {
    return podsWhere(cluster, ns, [&](const api::Pod& pod) {
      return kind.empty() ? pod.metadata.name == name : isOwnedBy(cluster, pod);
    });
  }
  std::vector<PodId> byPrefix(const Cluster& cluster, std::optional<Symbol> ns) const {
    if (!kind.empty() || name.empty()) return {};
    return podsWhere(cluster, ns, [&](const api::Pod& pod) { return pod.metadata.name.text().starts_with(name); });
  }
};

// A workload's name is the start of its pods' names, so it serves for either.
std::vector<std::string> nearNames(const Cluster& cluster, const PodQuery& query, std::optional<Symbol> ns) {
  for (const bool pending : {true, false}) {
    std::set<std::string> names;
    for (const PodId id : podsWhere(cluster, ns, [&](const api::Pod& pod) { return pod.pending() == pending; })) {
      const Owner owner = ownerOf(cluster, cluster.pod(id));
      if (query.kind.empty()) names.insert(cluster.pod(id).metadata.name.str());
      if (query.kind.empty() || owner.kind == query.kind) names.insert(owner.key.name.str());
    }
    std::vector<std::string> near = nearSpellings(query.name, {names.begin(), names.end()});
    if (!near.empty()) return near;
  }
  return {};
}

InputError noSuchPod(const Cluster& cluster, const PodQuery& query, std::optional<Symbol> ns) {
  const std::string miss = concat("no ", query.shown(), ns ? concat(" in namespace ", *ns) : " in the snapshot");
  std::vector<PodId> elsewhere = query.exact(cluster, std::nullopt);
  if (elsewhere.empty()) elsewhere = query.byPrefix(cluster, std::nullopt);
  if (!elsewhere.empty()) return InputError(concat(miss, "; it is in ", someOf(namespacesOf(cluster, elsewhere))));
  return InputError(miss + didYouMean(nearNames(cluster, query, ns)));
}

}  // namespace

bool namesAWorkloadKind(std::string_view word) { return !workloadKind(word).empty(); }

std::vector<std::string> joinedWithKind(const std::vector<std::string>& words) {
  if (words.size() < 2 || !namesAWorkloadKind(words[0])) return words;
  std::vector<std::string> names(words.begin() + 1, words.end());
  for (std::string& name : names) name = concat(words[0], '/', name);
  return names;
}

std::vector<PodId> podsNamed(const Cluster& cluster, std::string_view typed, std::optional<Symbol> ns) {
  PodQuery query{"", typed};
  if (const std::size_t slash = typed.find('/'); slash != std::string_view::npos) {
    const Symbol before(typed.substr(0, slash));
    query.name = typed.substr(slash + 1);
    const bool isKind = kindNamed(before.text()) == &api::Pod::kKind || namesAWorkloadKind(before.text());
    if (isKind && !cluster.podId({before, Symbol(query.name)})) {
      query.kind = workloadKind(before.text());
    } else if (ns && *ns != before) {
      throw InputError(concat(goQuoted(typed), " is not in namespace ", *ns, ", which -n names"));
    } else {
      ns = before;
    }
  }
  std::vector<PodId> pods = pendingIfAny(cluster, query.exact(cluster, ns));
  if (const std::vector<std::string> namespaces = namespacesOf(cluster, pods); namespaces.size() > 1) {
    throw InputError(concat("there is a ", query.shown(), " in each of ", someOf(namespaces), "; choose one with -n"));
  }
  if (pods.empty()) pods = pendingIfAny(cluster, query.byPrefix(cluster, ns));
  if (pods.empty()) throw noSuchPod(cluster, query, ns);
  return pods;
}

}  // namespace ksched::analysis

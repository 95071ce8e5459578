#include "analysis/names/pod_names.h"

#include <algorithm>
#include <array>
#include <functional>
#include <set>
#include <string>

#include "analysis/names/kind_words.h"
#include "api/gangs.h"
#include "api/kueue.h"
#include "api/pod.h"
#include "api/storage.h"
#include "api/volcano.h"
#include "api/volume.h"
#include "api/workloads.h"
#include "base/input_error.h"
#include "base/lists.h"
#include "base/phrases.h"
#include "base/text.h"
#include "cluster/owner.h"
#include "load/kinds.h"

namespace ksched::analysis {
namespace {

// Empty unless the word names a kind that ownerOf() can give.
std::string_view workloadKind(std::string_view word) {
  const api::Kind* kind = kindNamed(word);
  const bool isWorkload = kind != nullptr && load::entryOf(*kind).role == load::Role::Workload;
  return isWorkload ? kind->name : "";
}

// Kubernetes' own Workload is a gang's, and goes by its group: workloads.scheduling.k8s.io.
bool namesQueued(std::string_view word) {
  return kindNamed(word.find('.') == std::string_view::npos ? concat(word, '.', api::KueueWorkload::kKind.group())
                                                            : word) == &api::KueueWorkload::kKind;
}

bool namesVolcanoJob(std::string_view word) { return kindNamed(word) == &api::VolcanoJob::kKind; }

bool namesClaims(std::string_view word) {
  return contains(std::array{"pvc", "pvcs", "persistentvolumeclaim", "persistentvolumeclaims"}, lowerCase(word));
}

// The kind of a pod's custom owner that the word names, as in rollout/web; empty if there is none.
std::string_view customKind(const Cluster& cluster, std::string_view word) {
  const std::string typed = lowerCase(word.substr(0, word.find('.')));
  for (std::size_t slot = 0; slot < cluster.podSlots(); ++slot) {
    const Owner owner = cluster.exists(PodId(slot)) ? ownerOf(cluster, cluster.pod(PodId(slot))) : Owner();
    if (owner.custom &&
        (equalIgnoringCase(owner.kind.text(), typed) || equalIgnoringCase(concat(owner.kind, 's'), typed)))
      return owner.kind.text();
  }
  return "";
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

bool namesAKindToExplain(std::string_view word) {
  return namesAWorkloadKind(word) || namesClaims(word) || namesQueued(word) || namesVolcanoJob(word);
}

std::vector<std::string> joinedWithKind(const std::vector<std::string>& words) {
  if (words.size() < 2 || !namesAKindToExplain(words[0])) return words;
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
    } else if (namesClaims(before.text())) {
      throw InputError(concat("no PersistentVolumeClaim ", goQuoted(query.name),
                              ns ? concat(" in namespace ", *ns) : " in the snapshot"));
    } else if (const std::string_view custom =
                   podsIn(cluster, before).empty() ? customKind(cluster, before.text()) : "";
               !custom.empty()) {
      query.kind = custom;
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

api::ObjectPtr objectNamed(const Cluster& cluster, std::string_view typed, std::optional<Symbol> ns) {
  const std::size_t slash = typed.find('/');
  const std::string_view word = typed.substr(0, slash);
  const api::Kind* kind = namesClaims(word)                                   ? &api::PersistentVolumeClaim::kKind
                          : namesQueued(word)                                 ? &api::KueueWorkload::kKind
                          : namesAWorkloadKind(word) || namesVolcanoJob(word) ? kindNamed(word)
                                                                              : nullptr;
  if (slash == std::string_view::npos || kind == nullptr ||
      cluster.podId({Symbol(word), Symbol(typed.substr(slash + 1))}))
    return nullptr;
  std::vector<const api::Object*> found = cluster.list(*kind, ns);
  std::erase_if(found, [&](const api::Object* one) { return one->metadata.name != typed.substr(slash + 1); });
  if (found.empty() && kind == &api::Job::kKind) return objectNamed(cluster, concat("vcjob", typed.substr(slash)), ns);
  if (found.size() < 2) return found.empty() ? nullptr : cluster.get(*kind, found[0]->key());
  std::vector<std::string> namespaces;
  namespaces.reserve(found.size());
  for (const api::Object* one : found) namespaces.push_back(one->metadata.ns.str());
  throw InputError(concat("there is a ", kind->name, ' ', goQuoted(typed.substr(slash + 1)), " in each of ",
                          someOf(namespaces), "; choose one with -n"));
}

std::vector<PodId> podsOfObject(const Cluster& cluster, const api::Object& object) {
  const Symbol name = object.metadata.name;
  // Its pods have one answer, which is the Job's.
  if (api::as<api::VolcanoJob>(&object) != nullptr) return {};
  if (api::as<api::PersistentVolumeClaim>(&object) != nullptr) {
    return pendingIfAny(cluster, podsWhere(cluster, object.metadata.ns, [&](const api::Pod& pod) {
                          return !pod.ended() && std::ranges::any_of(*pod.spec.volumes, [&](const api::Volume& volume) {
                            return api::claimNameOf(pod, volume) == name;
                          });
                        }));
  }
  if (const auto* job =
          api::as<api::KueueWorkload>(&object) != nullptr ? cluster.controllerOf<api::Job>(object) : nullptr)
    return podsOfObject(cluster, *job);
  std::vector<PodId> pods = podsOf(cluster, asOwner(object));
  for (const auto* job : cluster.all<api::Job>(object.metadata.ns)) {
    if (cluster.controllerOf<api::CronJob>(*job) == &object)
      std::ranges::copy(podsOf(cluster, asOwner(*job)), std::back_inserter(pods));
  }
  return pendingIfAny(cluster, pods);
}

}  // namespace ksched::analysis

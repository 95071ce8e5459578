#include "actors/controllers/revision.h"

#include <algorithm>
#include <string_view>
#include <tuple>
#include <unordered_set>

#include "api/container.h"
#include "api/volume.h"
#include "api/well_known.h"
#include "apiserver/containers.h"
#include "apiserver/defaults.h"
#include "base/lists.h"
#include "base/text.h"
#include "cluster/filed_by.h"
#include "cluster/ids.h"

namespace ksched::controllers {
namespace {

// So that a template compares equal to what the API server stores of it.
api::PodTemplate normalized(const api::PodTemplate& source, const release::Release& release) {
  api::PodTemplate plain{.metadata = {.labels = source.metadata.labels}, .spec = source.spec};
  plain.metadata.labels.edit().erase(api::kTemplateHashLabel);
  api::PodSpec& spec = plain.spec;
  if (spec.schedulerName.empty()) spec.schedulerName = api::kDefaultScheduler;
  apiserver::editContainers(spec, [](api::Container& container) {
    for (api::ContainerPort& port : container.ports) port.protocol = port.protocolOrDefault();
  });
  for (api::Volume& volume : spec.volumes.edit()) {
    if (volume.ephemeral->spec.volumeMode == "Filesystem") volume.ephemeral.edit().spec.volumeMode = {};
    volume.emptyDir = volume.hostPath = false;  // the digest has them, and older snapshots do not
  }
  apiserver::applyDefaults(spec, release);
  return plain;
}

// Other tools annotate a stored template, as `kubectl rollout restart` does, and applying leaves that alone.
bool digestsAgree(const std::vector<Symbol>& applied, const std::vector<Symbol>& stored) {
  return stored.empty() || std::ranges::all_of(applied, [&](Symbol part) { return contains(stored, part); });
}

const api::ReplicaSet* replicaSetWithTemplateOf(const Cluster& cluster, const api::Object& deployment) {
  for (const api::ReplicaSet* set : replicaSetsOf(cluster, deployment)) {
    if (sameTemplate(*api::controllerSpecOf(deployment), set->spec, cluster.release())) return set;
  }
  return nullptr;
}

Symbol deploymentOf(const api::ReplicaSet& set) {
  const api::OwnerReference* owner = set.metadata.controller();
  return owner != nullptr && owner->is(api::Deployment::kKind) ? owner->name : Symbol();
}

Symbol revisionOfSet(const api::ReplicaSet& set) {
  const std::string_view name = set.metadata.name.text();
  return Symbol(name.substr(std::min(set.metadata.controller()->name.text().size() + 1, name.size())));
}

}  // namespace

Symbol revisionLabelOf(const api::Pod& pod) {
  return pod.labels().get(pod.labels().contains(api::kTemplateHashLabel) ? api::kTemplateHashLabel
                                                                         : api::kRevisionLabel);
}

std::int64_t ordinalOf(const api::Pod& pod) {
  const std::string_view name = pod.metadata.name.text();
  return parseInteger(name.substr(name.rfind('-') + 1)).value_or(-1);
}

bool sameTemplate(const api::ControllerSpec& applied, const api::ControllerSpec& stored,
                  const release::Release& release) {
  return digestsAgree(applied.templateDigest, stored.templateDigest) &&
         normalized(applied.podTemplate, release) == normalized(stored.podTemplate, release);
}

std::vector<const api::ReplicaSet*> replicaSetsOf(const Cluster& cluster, const api::Object& deployment) {
  if (api::as<api::Deployment>(&deployment) == nullptr) return {};
  std::vector<const api::ReplicaSet*> sets =
      cluster.index<FiledBy<api::ReplicaSet, deploymentOf>>().under(deployment.key());
  const auto age = [](const api::ReplicaSet* set) {
    return std::tuple(!set->stored,
                      parseInteger(set->metadata.annotations->get(Symbol(api::kRevisionAnnotation)).text()),
                      set->metadata.creationTimestamp);
  };
  std::ranges::stable_sort(sets, std::greater(), age);
  return sets;
}

const api::Pod* newestStoredPod(const Cluster& cluster, const Owner& owner) {
  const api::Pod* newest = nullptr;
  for (const PodId id : podsOf(cluster, owner)) {
    const api::Pod& pod = cluster.pod(id);
    if (pod.stored || (pod.remade && newest == nullptr)) newest = &pod;
  }
  return newest;
}

Symbol presentRevision(const Cluster& cluster, const api::Object& stored) {
  if (const Symbol stated = api::statusOf(stored).updateRevision; !stated.empty()) return stated;
  if (const api::ReplicaSet* set = replicaSetWithTemplateOf(cluster, stored)) return revisionOfSet(*set);
  const api::Pod* newest = newestStoredPod(cluster, asOwner(stored));
  return newest != nullptr ? revisionLabelOf(*newest) : apiserver::newRevision(stored);
}

Symbol nextRevision(const Cluster& cluster, const api::Object& workload) {
  const api::ReplicaSet* earlier = replicaSetWithTemplateOf(cluster, workload);
  return earlier != nullptr ? revisionOfSet(*earlier) : freshRevision(cluster, workload);
}

Symbol freshRevision(const Cluster& cluster, const api::Object& workload) {
  std::unordered_set<Symbol> taken;
  for (const PodId id : podsOf(cluster, asOwner(workload))) taken.insert(revisionLabelOf(cluster.pod(id)));
  for (const api::ReplicaSet* set : replicaSetsOf(cluster, workload)) taken.insert(revisionOfSet(*set));
  Symbol revision = apiserver::newRevision(workload);
  while (taken.contains(revision)) revision = Symbol(concat(revision, 'b'));
  return revision;
}

}  // namespace ksched::controllers

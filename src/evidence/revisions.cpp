#include "evidence/revisions.h"

#include <optional>

#include "api/well_known.h"
#include "api/workloads.h"
#include "base/text.h"

namespace ksched {
namespace {

bool differOnlyInTemplateHash(const api::Pod& other, const api::Pod& pod) {
  const Symbol* hash = pod.labels().find(api::kTemplateHashLabel);
  if (hash == nullptr || other.metadata.ns != pod.metadata.ns || other.labels() == pod.labels()) return false;
  api::Labels labels = other.labels();
  labels[api::kTemplateHashLabel] = *hash;
  return other.labels().contains(api::kTemplateHashLabel) && labels == pod.labels() && labels.size() > 1;
}

// Not `pod.stored`: a pod that a what-if displaces is made again, by the ReplicaSet that it had.
bool isOfManifest(const Cluster& cluster, const api::Pod& pod) {
  const auto* replicaSet = cluster.controllerOf<api::ReplicaSet>(pod);
  return replicaSet != nullptr && !replicaSet->stored;
}

// Creation times would mislead: an old ReplicaSet replaces its pods too, and a rollback makes it the newest again.
std::optional<std::int64_t> revisionNumber(const Cluster& cluster, const api::Pod& pod) {
  const auto* replicaSet = cluster.controllerOf<api::ReplicaSet>(pod);
  if (replicaSet == nullptr) return std::nullopt;
  return parseInteger(replicaSet->metadata.annotations->get(Symbol(api::kRevisionAnnotation)).text());
}

}  // namespace

Revision revisionOf(const Cluster& cluster, const api::Pod& other, const api::Pod& pod) {
  if (!differOnlyInTemplateHash(other, pod)) return Revision::Unrelated;
  // What a manifest is about to create follows all that the cluster has.
  const bool ownIsNew = isOfManifest(cluster, pod);
  if (ownIsNew != isOfManifest(cluster, other)) return ownIsNew ? Revision::Older : Revision::Newer;
  const std::optional<std::int64_t> its = revisionNumber(cluster, other);
  const std::optional<std::int64_t> own = revisionNumber(cluster, pod);
  if (!its || !own || *its == *own) return Revision::Unordered;
  return *its < *own ? Revision::Older : Revision::Newer;
}

const char* revisionPhrase(Revision revision) {
  if (revision == Revision::Older) return "the old revision";
  return revision == Revision::Newer ? "a newer revision" : "another revision";
}

}  // namespace ksched

#include "analysis/workloads/claim_explanation.h"

#include "analysis/names/pod_names.h"
#include "analysis/pods/records.h"
#include "base/text.h"

namespace ksched::analysis {

ClaimExplanation explainClaim(const Cluster& cluster, const api::PersistentVolumeClaim& claim) {
  if (!claim.spec.volumeName.empty()) return {.headline = concat("has the volume ", claim.spec.volumeName)};
  ClaimExplanation out{.headline = "has no volume"};
  if (!podsOfObject(cluster, claim).empty()) return out;
  const auto* type = cluster.find<api::StorageClass>(claim.className());
  out.stuck = type == nullptr || !type->waitsForConsumer();
  out.cause = type == nullptr ? concat("there is no storage class ", goQuoted(claim.className().text()))
              : !out.stuck    ? concat("class ", claim.className(),
                                       " makes one only for a pod (WaitForFirstConsumer), and no pod uses the claim")
                              : concat(type->provisioner, " has not provided one");
  out.background.sentences = recordsOfClaim(cluster, claim);
  return out;
}

}  // namespace ksched::analysis

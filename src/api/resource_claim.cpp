#include "api/resource_claim.h"

#include "api/pod.h"
#include "base/text.h"

namespace ksched::api {

ResourceClaim makeClaimFor(Pod& pod, Symbol entry, const ResourceClaimTemplate& source) {
  ResourceClaim claim;
  claim.metadata.ns = pod.metadata.ns;
  claim.metadata.name = Symbol(concat(pod.metadata.name, '-', entry));
  claim.metadata.ownerReferences =
      std::vector<OwnerReference>{{Symbol("v1"), Symbol("Pod"), pod.metadata.name, pod.metadata.uid, true}};
  claim.origin = pod.origin;
  claim.stored = false;
  claim.spec = source.spec.spec;
  pod.status.resourceClaimStatuses.edit().push_back({entry, claim.metadata.name});
  return claim;
}

}  // namespace ksched::api

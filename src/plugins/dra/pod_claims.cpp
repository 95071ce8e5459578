#include "plugins/dra/pod_claims.h"

#include <algorithm>

#include "base/text.h"
#include "release/behaviour.h"

namespace ksched::plugins::dra {
namespace {

std::string problemWith(const api::ResourceClaim& claim, const api::Pod& pod, bool generated,
                        const release::Release& release) {
  if (claim.terminating()) return concat("resourceclaim ", goQuoted(claim.metadata.name.text()), " is being deleted");
  if (!generated || claim.isControlledBy(pod)) return "";
  const std::string_view noun = release.has(release::Behaviour::ClaimOwnerMessageCapitalized) ? "Pod" : "pod";
  return concat("ResourceClaim ", toString(claim.key()), " was not created for ", noun, ' ', toString(pod.key()), " (",
                noun, " is not owner)");
}

// The allocation of a pod that waits at Permit is not written yet. Only its own PodGroup's cycle may count on it.
bool allocationInFlight(const Cluster& cluster, const api::Pod& pod, const api::ResourceClaim& claim) {
  if (claim.allocatedBy.empty()) return false;
  const PodId id = cluster.podId({claim.metadata.ns, claim.allocatedBy});
  if (!id || !cluster.pod(id).assumed) return false;
  return !cluster.release().has(release::Behaviour::PodGroupCycle) || pod.spec.schedulingGroup.podGroupName.empty() ||
         pod.spec.schedulingGroup != cluster.pod(id).spec.schedulingGroup;
}

std::string problemWithRequest(const Cluster& cluster, const api::ResourceClaim& claim,
                               const api::DeviceRequest& request) {
  if (!request.exactly && !cluster.release().has(release::Behaviour::DeviceAlternatives)) {
    return concat("resource claim ", toString(claim.key()), ", request ", request.name,
                  ": has subrequests, but the DRAPrioritizedList feature is disabled");
  }
  for (const api::DeviceDemand& demand : demandsOf(request)) {
    if (cluster.find<api::DeviceClass>(demand.deviceClassName) != nullptr) continue;
    return concat("request ", demandName(request, demand), ": device class ", demand.deviceClassName,
                  " does not exist");
  }
  return "";
}

bool deviceReports(const api::ResourceClaim& claim, const api::DeviceId& device, Symbol conditionType) {
  for (const api::AllocatedDeviceStatus& status : claim.status.devices) {
    if (status.id != device) continue;
    const api::Condition* condition = api::findCondition(status.conditions, conditionType.text());
    return condition != nullptr && condition->status == "True";
  }
  return false;
}

}  // namespace

PodClaims::PodClaims(const Cluster& cluster, const api::Pod& pod) {
  for (; culprit < pod.spec.resourceClaims.size(); ++culprit) {
    const api::PodResourceClaim& entry = pod.spec.resourceClaims[culprit];
    culpritName = entry.resourceClaimName;
    const bool generated = culpritName.empty();
    if (generated) {
      const auto& statuses = pod.status.resourceClaimStatuses;
      const auto status = std::find_if(statuses.begin(), statuses.end(), [&](const api::PodResourceClaim& candidate) {
        return candidate.name == entry.name;
      });
      if (status == statuses.end()) {
        problem = concat("pod \"", toString(pod.key()), "\": ResourceClaim not created yet");
        return;
      }
      culpritName = status->resourceClaimName;
      if (culpritName.empty()) continue;
    }
    const auto* claim = cluster.find<api::ResourceClaim>(pod.metadata.ns, culpritName);
    problem = claim != nullptr ? problemWith(*claim, pod, generated, cluster.release())
                               : concat("could not find ResourceClaim \"", pod.metadata.ns, '/', culpritName, '"');
    if (!problem.empty()) return;
    claims.push_back(claim);
  }
}

Symbol templateOf(const api::Pod& pod, const api::ResourceClaim& claim) {
  for (const api::PodResourceClaim& status : pod.status.resourceClaimStatuses) {
    for (const api::PodResourceClaim& entry : pod.spec.resourceClaims) {
      if (entry.name == status.name && status.resourceClaimName == claim.metadata.name) {
        return entry.resourceClaimTemplateName;
      }
    }
  }
  return {};
}

Status checkClaims(const Cluster& cluster, const api::Pod& pod, const Claims& claims) {
  for (const api::ResourceClaim* claim : claims) {
    if (allocationInFlight(cluster, pod, *claim)) {
      return {Code::UnschedulableAndUnresolvable,
              concat("resource claim ", toString(claim->key()), " is in the process of being allocated")};
    }
    if (claim->status.allocation) continue;
    for (const api::DeviceRequest& request : claim->spec.devices->requests) {
      std::string problem = problemWithRequest(cluster, *claim, request);
      if (!problem.empty()) return {Code::UnschedulableAndUnresolvable, std::move(problem)};
    }
  }
  return {};
}

std::string demandName(const api::DeviceRequest& request, const api::DeviceDemand& demand) {
  return request.exactly ? request.name.str() : concat(request.name, '/', demand.name);
}

std::span<const api::DeviceDemand> demandsOf(const api::DeviceRequest& request) {
  return request.exactly ? std::span(&*request.exactly, 1) : std::span(request.firstAvailable);
}

bool isReachable(const Cluster& cluster, const api::ResourceClaim& claim, NodeId node) {
  const Shared<api::NodeSelector>& reach = claim.status.allocation->nodeSelector;
  return !reach.isSet() || reach->matches(cluster.nodeName(node), cluster.node(node).labels());
}

Binding bindingOf(const api::ResourceClaim& claim, const release::Release& release) {
  if (!release.has(release::Behaviour::DeviceBindingConditions)) return Binding::Ready;
  for (const api::AllocatedDevice& result : claim.status.allocation->results) {
    if (result.bindingConditions.empty()) continue;
    const auto reported = [&](Symbol type) { return deviceReports(claim, result.id, type); };
    const std::vector<Symbol>& failures = result.bindingFailureConditions;
    if (std::any_of(failures.begin(), failures.end(), reported)) return Binding::Failed;
    if (!std::all_of(result.bindingConditions.begin(), result.bindingConditions.end(), reported))
      return Binding::Waiting;
  }
  return Binding::Ready;
}

}  // namespace ksched::plugins::dra

#include "api/pod_requests.h"

#include <algorithm>
#include <cstdint>

#include "api/well_known.h"
#include "base/phrases.h"
#include "release/behaviour.h"

namespace ksched::api {
namespace {

using release::Behaviour;

const ResourceList& scoringDefaults() {
  static const ResourceList defaults{{kCpu, Quantity::ofMillis(100)}, {kMemory, Quantity::ofUnits(200L << 20)}};
  return defaults;
}

bool hasPodLevelRequests(const Pod& pod, const release::Release& release) {
  const ResourceList& requests = pod.spec.resources->requests;
  return release.has(Behaviour::PodLevelResources) &&
         std::any_of(requests.begin(), requests.end(),
                     [](const auto& entry) { return isPodLevelResource(entry.first); });
}

enum class Role : std::uint8_t { App, Init };

// One computation of a pod's total.
class RequestTotal {
 public:
  RequestTotal(const Pod& pod, const release::Release& release, RequestOptions options)
      : pod_(pod),
        release_(release),
        useStatus_(options.useStatus && release.has(Behaviour::ResizeStatusCounts)),
        skipPodLevel_(options.skipPodLevel),
        defaults_(options.fillMissing ? &scoringDefaults() : nullptr) {}

  // Each container that lacks one of these requests counts as having it.
  void fillWith(const ResourceList& defaults) { defaults_ = &defaults; }

  ResourceList total() const {
    ResourceList sum = useStatus_ && release_.has(Behaviour::ResizeComparesPodTotals) ? largestTotal() : resizedTotal();
    if (!skipPodLevel_ && hasPodLevelRequests(pod_, release_)) overrideByPodLevel(sum);
    addTo(sum, *pod_.spec.overhead);
    return sum;
  }

  // The scored usage of releases that take the larger of the app containers and the peak during init.
  ResourceList usageWithoutSidecars() const {
    ResourceList apps, peak, sidecars;
    const auto filled = [](ResourceList requests) {
      fillFrom(requests, scoringDefaults());
      return requests;
    };
    for (const Container& container : pod_.spec.containers) addTo(apps, filled(resized(container, Role::App)));
    for (const Container& container : pod_.spec.initContainers) {
      ResourceList running = sidecars;
      addTo(running, container.resources.requests);
      if (container.isSidecar()) sidecars = running;
      raiseTo(peak, filled(running));
    }
    raiseTo(apps, peak);
    addTo(apps, *pod_.spec.overhead);
    return apps;
  }

 private:
  // Sidecars run beside the app containers, and beside each init container that starts after them.
  template <class RequestsOf>
  ResourceList aggregate(RequestsOf requestsOf) const {
    const auto counted = [&](const Container& container, Role role) {
      ResourceList requests = requestsOf(container, role);
      if (defaults_ != nullptr) fillFrom(requests, *defaults_);
      return requests;
    };
    ResourceList sum, peak, sidecars;
    for (const Container& container : pod_.spec.containers) {
      if (sum.empty()) {
        sum = counted(container, Role::App);
      } else {
        addTo(sum, counted(container, Role::App));
      }
    }
    for (const Container& container : pod_.spec.initContainers) {
      ResourceList running = counted(container, Role::Init);
      addTo(running, sidecars);
      if (container.isSidecar()) sidecars = running;
      raiseTo(peak, running);
    }
    addTo(sum, sidecars);
    raiseTo(sum, peak);
    return sum;
  }

  ResourceList resizedTotal() const {
    return aggregate([this](const Container& container, Role role) { return resized(container, role); });
  }

  // During a resize a container counts for the larger of its old and its new requests.
  ResourceList resized(const Container& container, Role role) const {
    const bool readsStatus =
        role == Role::App || (container.isSidecar() && release_.has(Behaviour::ResizeReadsSidecars));
    const ContainerStatus* status = useStatus_ && readsStatus ? statusOf(container, role) : nullptr;
    const bool readsRequests = release_.has(Behaviour::ResizeReadsStatusRequests);
    if (status == nullptr || (readsRequests && !status->resources.isSet())) return container.resources.requests;
    ResourceList requests = infeasible() ? ResourceList() : container.resources.requests;
    if (readsRequests) raiseTo(requests, status->resources->requests);
    if (release_.has(Behaviour::ResizeReadsAllocatedResources)) raiseTo(requests, status->allocatedResources);
    return requests;
  }

  // The largest of what the spec asks, what the kubelet allocated, and what it applied.
  ResourceList largestTotal() const {
    const bool keepsSpec = !infeasible();
    const auto wanted = [&](const Container& container, Role /*role*/) {
      return keepsSpec ? container.resources.requests : ResourceList();
    };
    const auto allocated = [&](const Container& container, Role role) {
      const ContainerStatus* status = statusOf(container, role);
      return status != nullptr && !status->allocatedResources.empty() ? status->allocatedResources
                                                                      : wanted(container, role);
    };
    const auto applied = [&](const Container& container, Role role) {
      const ContainerStatus* status = statusOf(container, role);
      return status != nullptr && !status->resources->requests.empty() ? status->resources->requests
                                                                       : allocated(container, role);
    };
    const PodStatus& status = pod_.status;
    const bool podReports = release_.has(Behaviour::PodLevelResize) && !status.allocatedResources.empty() &&
                            !status.resources->requests.empty();
    ResourceList largest = keepsSpec ? aggregate(wanted) : ResourceList();
    raiseTo(largest, podReports ? *status.allocatedResources : aggregate(allocated));
    raiseTo(largest, podReports ? status.resources->requests : aggregate(applied));
    return largest;
  }

  void overrideByPodLevel(ResourceList& sum) const {
    const ResourceList& wanted = pod_.spec.resources->requests;
    ResourceList effective = wanted;
    if (useStatus_ && release_.has(Behaviour::PodLevelResize) && pod_.status.resources.isSet()) {
      if (infeasible()) effective = {};
      raiseTo(effective, pod_.status.resources->requests);
      raiseTo(effective, *pod_.status.allocatedResources);
    }
    for (const auto& entry : release_.has(Behaviour::ResizeComparesPodTotals) ? effective : wanted) {
      if (isPodLevelResource(entry.first)) sum[entry.first] = effective.get(entry.first);
    }
  }

  const ContainerStatus* statusOf(const Container& container, Role role) const {
    const auto& statuses = role == Role::Init ? pod_.status.initContainerStatuses : pod_.status.containerStatuses;
    for (const ContainerStatus& status : statuses) {
      if (status.name == container.name) return &status;
    }
    return nullptr;
  }

  bool infeasible() const { return resizeIsInfeasible(pod_, release_); }

  const Pod& pod_;
  const release::Release& release_;
  bool useStatus_;
  bool skipPodLevel_;
  const ResourceList* defaults_;
};

}  // namespace

bool resizeIsInfeasible(const Pod& pod, const release::Release& release) {
  if (!release.has(Behaviour::ResizeInfeasibleIsCondition)) return pod.status.resize == "Infeasible";
  const Condition* pending = findCondition(*pod.status.conditions, "PodResizePending");
  return pending != nullptr && pending->reason == "Infeasible";
}

ResourceList podRequests(const Pod& pod, const release::Release& release, RequestOptions options) {
  return RequestTotal(pod, release, options).total();
}

ResourceList scoredUsage(const Pod& pod, const release::Release& release) {
  RequestTotal sum(pod, release, {.useStatus = true});
  if (!release.has(Behaviour::SidecarsAddToScoredUsage)) return sum.usageWithoutSidecars();
  ResourceList defaults = scoringDefaults();
  if (hasPodLevelRequests(pod, release)) {
    for (const auto& entry : sum.total()) defaults.erase(entry.first);
  }
  sum.fillWith(defaults);
  return sum.total();
}

}  // namespace ksched::api

#include "plugins/resources/request_origin.h"

#include <algorithm>

#include "base/phrases.h"
#include "evidence/wording.h"

namespace ksched::plugins {
namespace {

// "init container migrate asks for 6", if one sets the total.
std::string peakDuringInit(const Cycle& cycle, Symbol resource) {
  api::Pod running = cycle.pod;
  std::erase_if(running.spec.initContainers.edit(),
                [](const api::Container& container) { return !container.isSidecar(); });
  if (totalOfContainers(running, resource, cycle.release) == totalOfContainers(cycle.pod, resource, cycle.release))
    return "";
  const auto asked = [resource](const api::Container& container) {
    return container.isSidecar() ? 0 : requestIn(container.resources.requests, resource);
  };
  const SharedList<api::Container>& inits = cycle.pod.spec.initContainers;
  const auto largest =
      std::max_element(inits.begin(), inits.end(), [&](const auto& a, const auto& b) { return asked(a) < asked(b); });
  return concat("init container ", largest->name, " asks for ", amountText(resource, asked(*largest)));
}

// The requests of the containers that run for the pod's whole life.
struct RunningRequests {
  std::vector<std::string> parts;  // "app 2", "sidecar proxy 100m"
  bool equalLimits = true;
};

RunningRequests runningRequests(const api::PodSpec& spec, Symbol resource) {
  RunningRequests running;
  const auto add = [&](const api::Container& container, std::string_view role) {
    const std::int64_t request = requestIn(container.resources.requests, resource);
    if (request == 0) return;
    running.parts.push_back(concat(role, container.name, ' ', amountText(resource, request)));
    running.equalLimits &= requestIn(container.resources.limits, resource) == request;
  };
  for (const api::Container& container : spec.containers) add(container, "");
  for (const api::Container& container : spec.initContainers) {
    if (container.isSidecar()) add(container, "sidecar ");
  }
  return running;
}

}  // namespace

std::int64_t requestIn(const api::ResourceList& list, Symbol resource) {
  return amountOf(resource, list.get(resource));
}

std::int64_t totalOfContainers(const api::Pod& pod, Symbol resource, const release::Release& release) {
  return requestIn(podRequests(pod, release, {.skipPodLevel = true}), resource);
}

std::string originOfRequest(const Cycle& cycle, Symbol resource) {
  const std::int64_t total = cycle.cluster.footprint(cycle.podId).requests.get(resource);
  const std::int64_t overhead = requestIn(*cycle.pod.spec.overhead, resource);
  const bool setForPod = total != totalOfContainers(cycle.pod, resource, cycle.release);
  std::string origin = setForPod ? "spec.resources sets it for the whole pod" : peakDuringInit(cycle, resource);
  const RunningRequests running = origin.empty() ? runningRequests(cycle.pod.spec, resource) : RunningRequests();
  if (running.parts.size() > 1 || (running.parts.size() == 1 && overhead > 0)) origin = someOf(running.parts, 5);
  if (overhead > 0) {
    origin += concat(origin.empty() ? "" : ", plus ", "runtime overhead ", amountText(resource, overhead));
  }

  std::vector<std::string> sentences;
  if (!origin.empty()) {
    sentences.push_back(concat("Its ", resource, " comes to ", amountText(resource, total), ": ", origin, '.'));
  }
  // For a scalar resource the two are always equal, so that tells nothing.
  if (!running.parts.empty() && running.equalLimits && !api::isScalarResource(resource)) {
    sentences.push_back(concat(running.parts.size() == 1 ? concat("Its ", resource) : "Each",
                               " request equals its limit, as it does when only a limit is set."));
  }
  return join(sentences, " ");
}

}  // namespace ksched::plugins

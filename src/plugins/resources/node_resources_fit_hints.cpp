#include <algorithm>

#include "api/devices.h"
#include "framework/hints.h"
#include "plugins/resources/node_resources_fit.h"

namespace ksched::plugins {
namespace {

bool anyAskGrew(const ResourceDemand& demand, const Resources& before, const Resources& after) {
  return std::any_of(demand.asks().begin(), demand.asks().end(), [&](const ResourceDemand::Ask& ask) {
    return ask.amount > 0 && after.get(ask.resource) > before.get(ask.resource);
  });
}

// Like the real hint, it knows nothing of `ignoredResources`.
bool nodeCouldHoldPod(const Offer& offer) {
  const auto& devices = offer.cluster.index<DeviceResources>();
  const ResourceDemand demand(offer.cluster.footprint(offer.podId).requests, &devices);
  const Resources allocatable(*offer.object<api::Node>().status.allocatable);
  if (demand.shortage(allocatable, {}).asks != 0) return false;
  const auto* before = offer.before<api::Node>();
  if (before == nullptr || !offer.release.has(release::Behaviour::FitAndSpreadHintsSeeOldNode)) return true;
  return anyAskGrew(demand, Resources(*before->status.allocatable), allocatable) ||
         std::any_of(demand.asks().begin(), demand.asks().end(), [&](const ResourceDemand::Ask& ask) {
           return ask.amount > 0 && devices.provide(ask.resource, allocatable);
         });
}

bool podMadeRoom(const Offer& offer) {
  const auto* after = offer.after<api::Pod>();
  if (after == nullptr || offer.isAboutSelf()) return true;
  const auto requestsOf = [&](const api::Pod& pod) {
    return Resources(api::podRequests(pod, offer.release, {.useStatus = true}));
  };
  return after->hasNode() && anyAskGrew(ResourceDemand(offer.cluster.footprint(offer.podId).requests),
                                        requestsOf(*after), requestsOf(*offer.before<api::Pod>()));
}

bool classProvidesARequest(const Offer& offer) {
  const auto* before = offer.before<api::DeviceClass>();
  const auto& after = offer.object<api::DeviceClass>();
  const auto& requested = offer.cluster.footprint(offer.podId).requests.scalars;
  if (before == nullptr) {
    if (requested.contains(after.impliedResourceName())) return true;
  } else if (before->spec.extendedResourceName == after.spec.extendedResourceName) {
    return false;
  }
  return requested.contains(after.spec.extendedResourceName);
}

}  // namespace

void NodeResourcesFit::registerEvents(const release::Release& release, std::vector<Registration>& out) const {
  using release::Behaviour;
  Actions onPods = action::kDelete;
  if (release.has(Behaviour::ResizeStatusCounts)) {
    onPods |= release.has(Behaviour::PodUpdatesAreSplit) ? action::kScaleDown : action::kUpdate;
  }
  out.push_back({&api::Pod::kKind, onPods,
                 hintWhere(Behaviour::FitAndSpreadHaveHints, release,
                           {"a bound pod goes or gives up a resource that the pod asks for, or the pod itself shrinks",
                            podMadeRoom})});
  const std::string_view rule = release.has(Behaviour::FitAndSpreadHintsSeeOldNode)
                                    ? "the pod would fit the node if it were empty, and the node is new or has grown"
                                    : "the pod would fit the node if it were empty";
  out.push_back({&api::Node::kKind, newNodesAnd(action::kAllocatable, release),
                 hintWhere(Behaviour::FitAndSpreadHaveHints, release, {rule, nodeCouldHoldPod})});
  if (release.has(Behaviour::FitRegistersDeviceClasses)) {
    out.push_back({&api::DeviceClass::kKind,
                   action::kAdd | action::kUpdate,
                   {"the class begins to provide a resource that the pod asks for", classProvidesARequest}});
  }
}

}  // namespace ksched::plugins

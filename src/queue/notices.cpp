#include "queue/notices.h"

#include <algorithm>

#include "api/storage.h"
#include "release/behaviour.h"

namespace ksched::queue {
namespace {

using release::Behaviour;
using release::Release;

// A heartbeat is no change.
bool sameStatuses(const std::vector<api::Condition>& a, const std::vector<api::Condition>& b) {
  return a.size() == b.size() && std::all_of(a.begin(), a.end(), [&](const api::Condition& condition) {
           const api::Condition* other = api::findCondition(b, condition.type.text());
           return other != nullptr && other->status == condition.status;
         });
}

Actions nodeUpdate(const api::Node& before, const api::Node& after, const Release& release) {
  const bool sendsAll = release.has(Behaviour::NodeUpdateSendsEveryEvent);
  Actions actions = 0;
  const auto add = [&](Actions found, bool changed) {
    if (changed && (sendsAll || actions == 0)) actions |= found;
  };
  add(action::kTaint, before.spec.unschedulable && !after.spec.unschedulable);
  add(action::kAllocatable, before.status.allocatable != after.status.allocatable);
  add(action::kLabel, before.metadata.labels != after.metadata.labels);
  add(action::kTaint, before.spec.taints != after.spec.taints);
  add(action::kCondition, !sameStatuses(*before.status.conditions, *after.status.conditions));
  add(action::kAnnotation, sendsAll && before.metadata.annotations != after.metadata.annotations);
  add(action::kDeclaredFeatures, before.status.declaredFeatures != after.status.declaredFeatures);
  return actions;
}

Notice nodeNotice(const Delta& change, const Release& release) {
  const auto* before = api::as<api::Node>(change.before);
  const auto* after = api::as<api::Node>(change.after);
  if (after == nullptr) return {change, sentOf(api::Node::kKind, action::kDelete, release)};
  return {change, before == nullptr ? action::kAdd : nodeUpdate(*before, *after, release),
          hasPreCheck(release) ? Audience::FittingTheNode : Audience::Everyone};
}

bool scaledDown(const api::Pod& before, const api::Pod& after, const Release& release) {
  if (before.spec == after.spec && before.status.containerStatuses == after.status.containerStatuses &&
      before.status.initContainerStatuses == after.status.initContainerStatuses &&
      before.status.conditions == after.status.conditions && before.status.resize == after.status.resize &&
      before.status.resources == after.status.resources &&
      before.status.allocatedResources == after.status.allocatedResources) {
    return false;
  }
  const api::ResourceList was = api::podRequests(before, release, {.useStatus = true});
  const api::ResourceList is = api::podRequests(after, release, {.useStatus = true});
  return std::any_of(was.begin(), was.end(), [&](const auto& entry) {
    const api::Quantity* now = is.find(entry.first);
    return now == nullptr || *now < entry.second;
  });
}

bool generatedClaimsDiffer(const api::Pod& before, const api::Pod& after) {
  return before.status.resourceClaimStatuses != after.status.resourceClaimStatuses ||
         before.status.extendedResourceClaimStatus != after.status.extendedResourceClaimStatus;
}

Actions podUpdate(const api::Pod& before, const api::Pod& after, const Release& release) {
  Actions actions = 0;
  if (before.metadata.labels != after.metadata.labels) actions |= action::kLabel;
  if (scaledDown(before, after, release)) actions |= action::kScaleDown;
  if (release.has(Behaviour::EventsAreFineGrained)) {
    if (!before.spec.schedulingGates.empty() && after.spec.schedulingGates.empty()) actions |= action::kGatesGone;
    if (before.spec.tolerations.size() != after.spec.tolerations.size()) actions |= action::kToleration;
    if (release.has(Behaviour::DevicesAllocated) && generatedClaimsDiffer(before, after)) {
      actions |= action::kGeneratedClaim;
    }
  }
  return actions == 0 ? action::kOther : actions;
}

std::vector<Notice> boundPodUpdate(const Delta& change, const Release& release) {
  const api::Pod& after = *api::as<api::Pod>(change.after);
  if (!release.has(Behaviour::PodUpdatesAreSplit)) {
    const bool resizing = release.has(Behaviour::ResizeStatusCounts) && after.status.resize == "InProgress";
    return {{change, action::kUpdate, resizing ? Audience::Everyone : Audience::RelatedToThePod}};
  }
  const bool fine = release.has(Behaviour::EventsAreFineGrained);
  const Actions actions = podUpdate(*api::as<api::Pod>(change.before), after, release);
  if (release.has(Behaviour::QueueingHints)) return {{change, fine ? actions : action::kUpdate}};

  std::vector<Notice> notices = {
      {change, static_cast<Actions>(actions & ~action::kScaleDown), Audience::RelatedToThePod}};
  if ((actions & action::kScaleDown) != 0) notices.push_back({change, fine ? action::kScaleDown : action::kUpdate});
  return notices;
}

Notice ownUpdate(const Delta& change, bool changesAnnotations, const Release& release) {
  const api::Pod& before = *api::as<api::Pod>(change.before);
  const api::Pod& after = *api::as<api::Pod>(change.after);
  if (hintsSeeEveryPodEvent(release)) return {change, podUpdate(before, after, release), Audience::ThePod};
  const bool updated =
      changesAnnotations || before.spec != after.spec || before.metadata.labels != after.metadata.labels ||
      before.metadata.ownerReferences != after.metadata.ownerReferences || generatedClaimsDiffer(before, after);
  return {change, updated ? action::kUpdate : Actions{0}, Audience::ThePodUnasked};
}

// The scheduler's informer does not see pods that have ended.
const api::Pod* visiblePod(const api::ObjectPtr& object) {
  const auto* pod = api::as<api::Pod>(object);
  return pod != nullptr && !pod->ended() ? pod : nullptr;
}

std::vector<Notice> podNotices(const Delta& change, bool changesAnnotations, const Release& release) {
  const api::Pod* before = visiblePod(change.before);
  const api::Pod* after = visiblePod(change.after);
  const Delta added{nullptr, change.after, change.pod};
  const Delta deleted{change.before, nullptr, change.pod};
  const bool heldRoom = before != nullptr && before->hasNode();

  if (after != nullptr && after->assumed) return {};
  if (after != nullptr && after->hasNode()) {
    const Notice bind{added, action::kAdd,
                      hintsSeeEveryPodEvent(release) ? Audience::Everyone : Audience::RelatedToThePod};
    // A watch may show that the real scheduler chose another node than the replay.
    if (heldRoom && before->spec.nodeName != after->spec.nodeName) return {{deleted, action::kDelete}, bind};
    return heldRoom && !before->assumed ? boundPodUpdate(change, release) : std::vector{bind};
  }
  if (heldRoom) return {{deleted, action::kDelete}};
  if (before == nullptr) {
    if (after == nullptr || !release.has(Behaviour::PendingPodAddIsEvent)) return {};
    return {{added, action::kAdd}};
  }

  std::vector<Notice> notices;
  if (after != nullptr) notices.push_back(ownUpdate(change, changesAnnotations, release));
  const Symbol nominated = before->status.nominatedNodeName;
  if (release.has(Behaviour::DroppedNominationIsPodDelete) && !nominated.empty() &&
      (after == nullptr || after->status.nominatedNodeName != nominated)) {
    notices.push_back({deleted, action::kDelete, Audience::NoHigherPriority});
  }
  return notices;
}

Notice otherNotice(const Delta& change, const Release& release) {
  if (!change.after) return {change, action::kDelete};
  if (change.before) return {change, action::kUpdate};
  const auto* storageClass = api::as<api::StorageClass>(change.after);
  const bool silent =
      storageClass != nullptr && !storageClass->waitsForConsumer() && !release.has(Behaviour::ImmediateClassAddIsEvent);
  return {change, silent ? Actions{0} : action::kAdd};
}

}  // namespace

std::vector<Notice> noticesOf(const Delta& change, bool changesAnnotations, const Release& release) {
  std::vector<Notice> notices;
  if (change.is<api::Pod>()) {
    notices = podNotices(change, changesAnnotations, release);
  } else if (change.is<api::Node>()) {
    notices = {nodeNotice(change, release)};
  } else if (change.object() != nullptr && !change.object()->kind().resource.empty()) {  // a plugin's state has none
    notices = {otherNotice(change, release)};
  }
  std::erase_if(notices, [](const Notice& notice) { return notice.actions == 0; });
  return notices;
}

bool hintsSeeEveryPodEvent(const Release& release) {
  return release.has(Behaviour::QueueingHints) && release.has(Behaviour::PodUpdatesAreSplit);
}

Actions sentOf(const api::Kind& kind, Actions actions, const Release& release) {
  const bool silent = &kind == &api::Node::kKind && !release.has(Behaviour::NodeDeleteIsEvent);
  return silent ? actions & ~action::kDelete : actions;
}

bool hasPreCheck(const Release& release) {
  return !release.has(Behaviour::QueueingHints) || !release.has(Behaviour::EventsAreFineGrained);
}

}  // namespace ksched::queue

#include "analysis/verify/later_changes.h"

#include <map>

#include "analysis/causes/victims.h"
#include "api/event.h"
#include "api/resource_claim.h"
#include "api/storage.h"

namespace ksched::analysis {
namespace {

using Dated = LaterChanges::Dated;
using outcome::Result;

template <class... Words>
void keepNewer(Dated& kept, std::optional<Time> at, const Words&... words) {
  if (at > kept.at) kept = {at, concat(words...)};
}

// How two "0/3 nodes are available: 1 A, 2 B. preemption: ..." messages differ.
struct MessageShift {
  bool nodeCount = false;
  bool nodeOnlyReasons = false;  // counts that no pod can change
  bool otherCounts = false;
  bool moreRoom = false;
};

bool dependsOnNodesAlone(std::string_view reason) {
  for (const std::string_view mark :
       {"untolerated taint", "were unschedulable", "node affinity/selector", "plugin(s)"}) {
    if (reason.find(mark) != std::string_view::npos) return true;
  }
  return false;
}

// Adds `sign` times each reason's count of nodes, and returns the count of all nodes.
std::string_view tallyReasons(std::string_view message, std::int64_t sign,
                              std::map<std::string_view, std::int64_t>& tally) {
  const std::vector<std::string_view> parts = split(message, " nodes are available: ");
  for (std::size_t i = 1; i < parts.size(); ++i) {
    for (const std::string_view sentence : split(parts[i], ". ")) {
      for (std::string_view item : split(sentence, ", ")) {
        if (item.ends_with('.')) item.remove_suffix(1);
        const std::size_t space = item.find(' ');
        if (const auto count = parseInteger(item.substr(0, space))) tally[item.substr(space + 1)] += sign * *count;
      }
    }
  }
  return parts.size() > 1 ? parts[0] : "";
}

MessageShift shiftBetween(std::string_view recorded, std::string_view computed) {
  std::map<std::string_view, std::int64_t> growth;
  const std::string_view before = tallyReasons(recorded, -1, growth);
  const std::string_view after = tallyReasons(computed, 1, growth);
  MessageShift shift{.nodeCount = !before.empty() && !after.empty() && before != after};
  for (const auto& [reason, change] : growth) {
    if (change == 0) continue;
    (dependsOnNodesAlone(reason) ? shift.nodeOnlyReasons : shift.otherCounts) = true;
    shift.moreRoom = shift.moreRoom || (change < 0 && reason.starts_with("Insufficient "));
  }
  return shift;
}

}  // namespace

const LaterChanges::Newest& LaterChanges::newest() {
  if (!newest_) {
    Newest& found = newest_.emplace();
    readNodes(found);
    readNodeEvents(found);
    readBinds(found);
  }
  return *newest_;
}

void LaterChanges::readNodes(Newest& found) const {
  for (const api::Node* node : cluster_.all<api::Node>()) {
    const Symbol name = node->metadata.name;
    Dated& opened = found.nodeOpened[name];
    keepNewer(opened, node->metadata.creationTimestamp, "node ", name, " joined");
    keepNewer(found.nodeJoinedOrLeft, opened.at, opened.what);
    for (const api::Condition& condition : node->status.conditions) {
      keepNewer(opened, condition.lastTransitionTime, "node ", name, " changed its ", condition.type, " condition");
    }
    keepNewer(found.nodeChanged, opened.at, opened.what);
    for (const api::Taint& taint : node->spec.taints) {
      keepNewer(found.nodeChanged, taint.timeAdded, "node ", name, " got the taint ", taint.key);
    }
  }
}

void LaterChanges::readNodeEvents(Newest& found) const {
  for (const api::Event* event : cluster_.all<api::Event>()) {
    if (event->involvedObject.kind != "Node") continue;
    const Symbol name = event->involvedObject.name;
    if (event->reason == "RemovingNode") keepNewer(found.nodeJoinedOrLeft, event->lastSeen(), "node ", name, " left");
    if (event->reason == "NodeNotSchedulable")
      keepNewer(found.nodeChanged, event->lastSeen(), "node ", name, " was cordoned");
    if (event->reason == "NodeSchedulable") {
      keepNewer(found.nodeOpened[name], event->lastSeen(), "node ", name, " was uncordoned");
      keepNewer(found.nodeChanged, event->lastSeen(), "node ", name, " was uncordoned");
    }
  }
}

void LaterChanges::readBinds(Newest& found) const {
  for (std::size_t slot = 0; slot < cluster_.podSlots(); ++slot) {
    if (!cluster_.exists(PodId(slot)) || !cluster_.nodeOf(PodId(slot))) continue;
    const api::Pod& pod = cluster_.pod(PodId(slot));
    const api::Condition* scheduled = api::scheduledCondition(pod);
    const std::optional<Time> at =
        scheduled != nullptr ? scheduled->lastTransitionTime : pod.metadata.creationTimestamp;
    if (at > found.podBound.at) found.podBound = {at, concat(toString(pod.key()), " was bound to ", pod.spec.nodeName)};
  }
}

Dated LaterChanges::ownObjectCreated(const api::Pod& pod) const {
  Dated found;
  const auto consider = [&](const api::Object* object) {
    if (object != nullptr) keepNewer(found, object->metadata.creationTimestamp, describe(*object), " was created");
  };
  for (const api::Volume& volume : pod.spec.volumes) {
    const auto* claim = cluster_.find<api::PersistentVolumeClaim>(pod.metadata.ns, api::claimNameOf(pod, volume));
    consider(claim);
    if (claim != nullptr) consider(cluster_.find<api::PersistentVolume>({}, claim->spec.volumeName));
  }
  for (const auto* claims : {&pod.spec.resourceClaims, &pod.status.resourceClaimStatuses}) {
    for (const api::PodResourceClaim& claim : *claims) {
      consider(cluster_.find<api::ResourceClaim>(pod.metadata.ns, claim.resourceClaimName));
    }
  }
  return found;
}

// Changes that can only have come after the record, whatever their time.
std::string LaterChanges::ownState(const api::Pod& pod, const Verification& verification) const {
  if (pod.terminating()) return "the pod is being deleted";
  if (verification.recorded.result == Result::Gated && pod.spec.schedulingGates.empty()) return "its gates are gone";
  const Symbol nominated = verification.recorded.nominatedNode;
  const NodeId node = cluster_.nodeId(nominated);
  if (!node) return "";
  if (verification.computed.node == nominated)
    return concat("room has been made on ", nominated, ", its nominated node");
  const std::string& before = verification.recorded.message;
  const std::string& now = verification.computed.message;
  if (!waitsForVictims(now) || waitsForVictims(before)) return "";
  const MessageShift shift = shiftBetween(before, now);
  return shift.nodeCount || shift.nodeOnlyReasons ? "" : concat("its victims on ", nominated, " are terminating");
}

std::string LaterChanges::explaining(const api::Pod& pod, const Verification& verification) {
  if (std::string state = ownState(pod, verification); !state.empty()) return state;
  if (!verification.recordedAt) return "";
  std::vector<Dated> candidates{ownObjectCreated(pod)};
  const Answer& computed = verification.computed;
  if (!computed.node.empty()) {
    // It fits now. A bind only takes room, so none can be why.
    candidates.push_back(newest().nodeOpened.at(computed.node));
  } else if (computed.result == Result::Unschedulable) {
    const MessageShift shift = shiftBetween(verification.recorded.message, computed.message);
    const bool nominationMoved = verification.recorded.message == computed.message || !verification.recorded.result;
    if (shift.nodeCount) {
      candidates = {newest().nodeJoinedOrLeft};
    } else if (shift.nodeOnlyReasons) {
      candidates.push_back(newest().nodeChanged);
    } else if ((shift.otherCounts && !shift.moreRoom) || nominationMoved) {
      candidates.push_back(newest().podBound);
    }
  }
  for (const Dated& change : candidates) {
    if (change.at > verification.recordedAt) return concat(change.what, " at ", toString(*change.at));
  }
  return "";
}

}  // namespace ksched::analysis

#include "analysis/verify/verify.h"

#include <algorithm>
#include <string>
#include <unordered_map>

#include "analysis/causes/victims.h"
#include "analysis/verify/later_changes.h"
#include "analysis/verify/scale_up_events.h"
#include "api/event.h"
#include "api/node.h"
#include "api/pod.h"
#include "base/text.h"
#include "cluster/event_index.h"
#include "outcome/scale_up.h"

namespace ksched::analysis {
namespace {

using outcome::Result;

const api::Event* newestFailure(const Cluster& cluster, const api::Pod& pod) {
  const std::vector<const api::Event*> events = cluster.index<EventIndex>().about(pod);
  const auto found = std::ranges::find_if(events, &api::Event::isFailedScheduling);
  return found != events.end() ? *found : nullptr;
}

// The scheduler cuts an event's text short.
bool eventSays(std::string_view note, std::string_view message) {
  constexpr std::size_t kLongestNote = 1024;
  constexpr std::string_view kCut = " ...";
  if (note.size() != kLongestNote || !note.ends_with(kCut)) return note == message;
  return message.starts_with(note.substr(0, kLongestNote - kCut.size()));
}

Result resultOfReason(Symbol reason) {
  if (reason == "SchedulingGated") return Result::Gated;
  return reason == "SchedulerError" ? Result::Error : Result::Unschedulable;
}

// The condition outranks the events. Its time is that of the first failure, so an event that repeats it dates it
// better.
void readRecord(const api::Pod& pod, const api::Event* event, Verification& out) {
  out.recorded.nominatedNode = pod.status.nominatedNodeName;
  const api::Condition* condition = api::scheduledCondition(pod);
  if (condition != nullptr && condition->status == "False") {
    out.source = RecordSource::Condition;
    out.recorded.result = resultOfReason(condition->reason);
    out.recorded.message = condition->message.str();
    out.recordedAt = condition->lastTransitionTime;
    if (event != nullptr && eventSays(event->message, out.recorded.message)) {
      out.recordedAt = std::max(out.recordedAt, event->lastSeen());
    }
  } else if (event != nullptr) {
    out.source = RecordSource::Event;
    // An event does not tell a rejection from an error.
    out.recorded.result = out.computed.result == Result::Error ? Result::Error : Result::Unschedulable;
    out.recorded.message = eventSays(event->message, out.computed.message) ? out.computed.message : event->message;
    out.recordedAt = event->lastSeen();
  } else if (!pod.status.nominatedNodeName.empty()) {
    out.source = RecordSource::Nomination;
  }
  if (!out.recordedAt && out.source != RecordSource::None) out.recordedAt = pod.metadata.creationTimestamp;
}

// Volcano picks at random the failure that it quotes, and among nodes that tie.
std::string withoutVolcanosChoices(std::string_view message) {
  const std::vector<std::string_view> parts = split(message, " can possibly be assigned to ");
  if (parts.size() == 2) return concat(parts[0], parts[1].substr(std::min(parts[1].find(','), parts[1].size())));
  return std::string(message.substr(0, message.find(". Origin reason is ")));
}

bool answersAgree(const Answer& recorded, const Answer& computed) {
  const Symbol chosen = computed.node.empty() ? computed.nominatedNode : computed.node;
  if (!recorded.result) return chosen == recorded.nominatedNode;
  if (recorded.result != computed.result) return false;
  // The API server writes a gated pod's message.
  if (recorded.result == Result::Gated) return true;
  return withoutVolcanosChoices(recorded.message) == withoutVolcanosChoices(computed.message) &&
         (chosen.empty() || recorded.nominatedNode.empty() || chosen == recorded.nominatedNode);
}

Verification verifyPod(const api::Pod& pod, const outcome::PodOutcome& ours, const api::Event* event,
                       LaterChanges& changes) {
  Verification out{.pod = ours.key, .computed = {ours.result, ours.message, ours.node}};
  if (ours.preemption) out.computed.nominatedNode = ours.preemption->nominatedNode;
  if (waitsForVictims(ours.message)) out.computed.nominatedNode = pod.status.nominatedNodeName;
  readRecord(pod, event, out);
  if (out.source == RecordSource::None) {
    // A pod that is never tried leaves no record, which is then our answer too.
    const bool neverTried = ours.result == Result::Gated || ours.result == Result::Skipped;
    out.agreement = neverTried ? Agreement::Agreed : Agreement::Unchecked;
    if (!neverTried) out.note = "the snapshot records no attempt";
  } else if (ours.result == Result::Skipped && !pod.terminating()) {
    out.note = concat("no profile is named ", pod.schedulerName(), "; pass that scheduler's --config");
  } else if (failedAtBinding(out.recorded.message) && ours.result == Result::Scheduled) {
    out.agreement = Agreement::Agreed;
    out.note = "the scheduler found it a node too, and then failed to bind it";
  } else if (answersAgree(out.recorded, out.computed)) {
    out.agreement = Agreement::Agreed;
  } else if (ours.result == Result::Waiting) {
    out.note = "it fits alone, so its gang decides; see explain podgroup";
  } else if (ours.partial) {
    out.note = "the answers differ, but ours is partial: see the warnings";
  } else {
    out.note = changes.explaining(pod, out);
    out.agreement = out.note.empty() ? Agreement::Differs : Agreement::Stale;
  }
  return out;
}

// Once the scheduler's answers agree, the autoscaler's take their place if they do not.
void verifyScaleUp(const Cluster& cluster, const api::Pod& pod, const outcome::ScaleUp& ours, Verification& out) {
  const std::vector<const api::Event*> events = cluster.index<EventIndex>().about(pod);
  const auto newest =
      std::ranges::find_if(events, [&](const api::Event* event) { return isVerdictOf(*event, ours.by); });
  if (out.agreement != Agreement::Agreed || newest == events.end() || ours.partial || eventAgrees(**newest, ours))
    return;
  const api::Event& event = **newest;
  const auto isNewer = [&](const api::Node* node) { return node->metadata.creationTimestamp > event.lastSeen(); };
  out.source = RecordSource::Event;
  out.recordedAt = event.lastSeen();
  out.recorded.message = event.message;
  out.computed.message =
      ours.message.empty() ? concat(ours.by, ": ", nameOf(ours.result), ' ', ours.reason) : ours.message;
  if (resultAgrees(event, ours)) {
    out.note = concat(ours.by,
                      " adds no node in either answer, but gives other reasons; its event may be 5 minutes old, or of "
                      "another release");
  } else if (!ours.bringsNode() && (event.reason == "Nominated" || event.reason == "TriggeredScaleUp")) {
    out.note = concat(ours.by, " once chose a node for it, which may have failed or filled since");
  } else if (std::ranges::any_of(cluster.all<api::Node>(), isNewer)) {
    out.note = concat("a node has joined since ", ours.by, "'s event");
  }
  out.agreement = out.note.empty() ? Agreement::Differs : Agreement::Stale;
}

}  // namespace

std::vector<Verification> verify(const Cluster& cluster, const std::vector<outcome::PodOutcome>& pods) {
  LaterChanges changes(cluster);
  std::vector<Verification> verifications;
  for (const outcome::PodOutcome& ours : pods) {
    const PodId id = cluster.podId(ours.key);
    if (!id || !cluster.pod(id).stored || !cluster.pod(id).pending()) continue;
    verifications.push_back(verifyPod(cluster.pod(id), ours, newestFailure(cluster, cluster.pod(id)), changes));
    if (ours.scaleUp) verifyScaleUp(cluster, cluster.pod(id), *ours.scaleUp, verifications.back());
  }
  return verifications;
}

}  // namespace ksched::analysis

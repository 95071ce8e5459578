#include "analysis/verify/verify.h"

#include <algorithm>
#include <unordered_map>

#include "analysis/causes/victims.h"
#include "analysis/verify/later_changes.h"
#include "api/event.h"
#include "api/pod.h"
#include "cluster/event_index.h"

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

bool answersAgree(const Answer& recorded, const Answer& computed) {
  const Symbol chosen = computed.node.empty() ? computed.nominatedNode : computed.node;
  if (!recorded.result) return chosen == recorded.nominatedNode;
  if (recorded.result != computed.result) return false;
  // The API server writes a gated pod's message.
  if (recorded.result == Result::Gated) return true;
  return recorded.message == computed.message &&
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

}  // namespace

std::vector<Verification> verify(const Cluster& cluster, const std::vector<outcome::PodOutcome>& pods) {
  LaterChanges changes(cluster);
  std::vector<Verification> verifications;
  for (const outcome::PodOutcome& ours : pods) {
    const PodId id = cluster.podId(ours.key);
    if (!id || !cluster.pod(id).stored || !cluster.pod(id).pending()) continue;
    verifications.push_back(verifyPod(cluster.pod(id), ours, newestFailure(cluster, cluster.pod(id)), changes));
  }
  return verifications;
}

}  // namespace ksched::analysis

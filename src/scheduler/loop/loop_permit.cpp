#include <utility>

#include "framework/histogram.h"
#include "framework/placement.h"
#include "scheduler/loop/loop.h"

namespace ksched::scheduler {

void Loop::hold(PodId pod, const Decision& decision, outcome::PodOutcome entry) {
  WaitingRoom::Waiter waiter{decision.lateStatus.plugin, decision.timeout, now() + decision.timeout};
  for (const Edit& reservation : decision.reservations) {
    if (Delta change = edit(reservation); change.object() != nullptr) waiter.reservations.push_back(std::move(change));
  }
  if (waker_) waiter.eventMark = waker_->startKeeping();
  waiting_.add(pod, std::move(waiter));

  const Symbol node = cluster_.nodeName(decision.node);
  announce(edit(placedOn(cluster_.pod(pod), node, Placed::Assumed)));
  update(record(pod), std::move(entry));
  note(pod, queue::Journal::Step::Waiting, node.text());
  drain();
}

std::optional<Time> Loop::firstDeadline() const {
  if (waiting_.empty()) return std::nullopt;
  return waiting_.find(waiting_.first())->deadline;
}

void Loop::timeOutDue() {
  for (auto deadline = firstDeadline(); deadline && *deadline <= now(); deadline = firstDeadline()) {
    const PodId pod = waiting_.first();
    const WaitingRoom::Waiter& waiter = *waiting_.find(pod);
    rejectWaiter(
        {pod, waiter.plugin,
         concat("rejected due to timeout after waiting ", toString(waiter.timeout), " at plugin ", waiter.plugin)});
    drain();
  }
}

void Loop::allowWaiter(PodId pod) {
  if (!isWaiting(pod)) return;
  // The API server hears of reservations only now, at PreBind.
  for (Delta& reservation : waiting_.take(pod).reservations) announce(std::move(reservation));
  stopKeepingEventsIfNobodyWaits();

  outcome::PodOutcome& entry = record(pod).outcome;
  entry.result = outcome::Result::Scheduled;
  entry.node = cluster_.pod(pod).spec.nodeName;
  entry.message.clear();
  entry.diagnosis = {};
  markBound(pod, entry.node, queue::Journal::Step::Allowed);
}

void Loop::rejectWaiter(const Effects::RejectedWaiter& rejected) {
  const PodId pod = rejected.pod;
  if (!isWaiting(pod)) return;
  Status status(Code::Unschedulable, rejected.reason);
  status.plugin = rejected.plugin;
  outcome::PodOutcome entry{.key = cluster_.pod(pod).key(),
                            .result = outcome::Result::Unschedulable,
                            .message = lateRejectionMessage(status),
                            .diagnosis = {.unschedulablePlugins = {rejected.plugin}}};
  if (setup_.detail == outcome::Detail::Full) entry.diagnosis.nodeToStatus = {cluster_.pod(pod).spec.nodeName, status};

  const std::size_t eventMark = releaseWaiter(pod);
  markFailed(pod, std::move(entry), Symbol(), queue::Journal::Step::Rejected);
  if (waker_) waker_->offerKept(pod, eventMark);
  stopKeepingEventsIfNobodyWaits();
}

// Frees what the waiter holds. Someone else may have bound its pod. Returns its `eventMark`.
std::size_t Loop::releaseWaiter(PodId pod) {
  const WaitingRoom::Waiter waiter = waiting_.take(pod);
  for (auto reservation = waiter.reservations.rbegin(); reservation != waiter.reservations.rend(); ++reservation) {
    const api::Object& object = *reservation->object();
    if (cluster_.get(object.kind(), object.key()) == reservation->after) {
      edit(inverse(*reservation));
    } else {
      waiting_.handOver(*reservation);
    }
  }
  if (cluster_.pod(pod).assumed) announce(edit(unassumed(cluster_.pod(pod))));
  if (!cluster_.pod(pod).hasNode()) unreserve(pod);
  return waiter.eventMark;
}

void Loop::unreserve(PodId pod) {
  const Profile& profile = *record(pod).profile;
  const std::vector<const Plugin*>& plugins = profile.at(Point::Reserve);
  for (auto plugin = plugins.rbegin(); plugin != plugins.rend(); ++plugin) {
    Effects effects;
    (*plugin)->unreserve(context(profile), pod, effects);
    absorb(std::move(effects));
  }
}

void Loop::stopKeepingEventsIfNobodyWaits() {
  if (waker_ && waiting_.empty()) waker_->stopKeeping();
}

}  // namespace ksched::scheduler

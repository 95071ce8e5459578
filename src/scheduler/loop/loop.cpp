// The loop's dealings with the queue and the cluster. Cycles are in loop_cycle.cpp, and waits in loop_permit.cpp.
#include "scheduler/loop/loop.h"

#include <algorithm>
#include <utility>
#include <variant>

#include "api/resource_claim.h"
#include "framework/pipeline.h"

namespace ksched::scheduler {
namespace {

using Step = queue::Journal::Step;

// One process has one QueueSort. Where profiles stand for several processes, a gang plugin's order wins: it keeps
// PrioritySort's among plain pods.
const Plugin* queueSortOf(const Scheduler& scheduler) {
  const Plugin* chosen = nullptr;
  for (const Profile& profile : scheduler.profiles) {
    for (const Plugin* sort : profile.at(Point::QueueSort)) {
      if (chosen == nullptr || chosen->name == "PrioritySort") chosen = sort;
    }
  }
  return chosen;
}

std::optional<queue::Timers> timersOf(const Scheduler& scheduler, const Loop::Setup& setup) {
  if (!setup.timers) return std::nullopt;
  // No replay lasts longer, and sums of these cannot overflow.
  const auto bounded = [](Duration wait) { return std::clamp(wait, Duration{}, api::kLongestTimeline); };
  return queue::Timers{bounded(scheduler.initialBackoff), bounded(scheduler.maxBackoff),
                       bounded(scheduler.maxInUnschedulablePods)};
}

}  // namespace

Loop::Loop(const Scheduler& scheduler, Cluster& cluster, Setup setup)
    : scheduler_(scheduler),
      cluster_(cluster),
      setup_(setup),
      queue_(cluster, {.sort = queueSortOf(scheduler),
                       .preEnqueue = [this](PodId pod) { return preEnqueue(pod); },
                       .timers = timersOf(scheduler, setup_),
                       .start = setup_.start,
                       .journal = setup_.journal}) {
  if (setup_.events) waker_.emplace(cluster, scheduler.profiles, queue_, setup_.journal);
}

void Loop::setNow(Time now) {
  queue_.setNow(now);
  if (setup_.journal != nullptr) setup_.journal->setElapsed(now - setup_.start);
}

void Loop::enqueuePending() {
  for (const PodId pod : cluster_.pendingPods()) enqueue(pod);
  firstAttempts_.emplace("Scheduling", queue_.size());
}

void Loop::enqueue(PodId pod) {
  Record*& slot = recordOf_[pod];
  if (slot == nullptr) slot = &records_.emplace_back();
  const api::Pod& object = cluster_.pod(pod);
  if (auto skipped = skippedEntry(scheduler_, object)) {
    *slot = {.pod = pod, .outcome = std::move(*skipped)};
    return;
  }
  *slot = {pod, scheduler_.profileFor(object), {.key = object.key(), .result = outcome::Result::Unschedulable}};
  note(pod, Step::Queued);
  queue_.add(pod, *slot->profile);
  drain();
}

void Loop::requeue(PodId pod) {
  const queue::Entry* entry = queue_.find(pod);
  if (entry == nullptr || !entry->inPool()) return;
  queue_.requeue(pod);
  drain();
}

void Loop::requeueAll() {
  for (const PodId pod : queue_.pool().pods()) requeue(pod);
}

bool Loop::summon(PodId pod) {
  if (!isQueued(pod)) return false;
  if (!queue_.find(pod)->inPool()) return true;
  const bool admitted = queue_.activate(pod);
  drain();
  return admitted;
}

void Loop::tick() {
  queue_.tick();
  drain();
  timeOutDue();
}

Symbol Loop::preEnqueue(PodId pod) {
  Effects effects;
  const Status refusal = runPreEnqueue(context(*record(pod).profile), pod, effects);
  absorb(std::move(effects));
  if (refusal.ok()) return {};
  markGated(pod, refusal);
  return refusal.plugin;
}

void Loop::gate(PodId pod, const Status& refusal) {
  markGated(pod, refusal);
  queue_.gate(pod, refusal.plugin);
}

// `schedule` reports a plugin's first refusal, and a replay its latest.
void Loop::markGated(PodId pod, const Status& refusal) {
  Record& entry = record(pod);
  const outcome::Diagnosis& last = entry.outcome.diagnosis;
  const bool sameGate =
      entry.outcome.result == outcome::Result::Gated && last.unschedulablePlugins[0] == refusal.plugin;
  if (sameGate && (!setup_.timers || last.preEnqueueMsg == refusal.message())) return;
  if (entry.attempts == 0) entry.outcome = gatedEntry(cluster_.pod(pod), *entry.profile, refusal);
  note(pod, Step::Gated, concat(refusal.plugin, ": ", refusal.message()));
}

void Loop::deliver(const Edit& edit, bool changesAnnotations) {
  // Unreserve needs the pod, so a waiter that is deleted is let go first.
  if (const auto* removal = std::get_if<Remove>(&edit); removal != nullptr && removal->kind == &api::Pod::kKind) {
    if (const PodId pod = cluster_.podId(removal->key); isWaiting(pod)) releaseWaiter(pod);
  }
  const Delta change = this->edit(edit);
  if (setup_.journal != nullptr) setup_.journal->claimForEvent(change);
  if (change.pod) follow(change);
  if (waker_) waker_->notify(change, changesAnnotations);
  drain();
}

// Keeps the queue in step with a pod that someone else changed.
void Loop::follow(const Delta& change) {
  const PodId pod = change.pod;
  const auto* after = api::as<api::Pod>(change.after);
  if (queue_.find(pod) == nullptr) {
    const auto* before = api::as<api::Pod>(change.before);
    if (after != nullptr && after->pending() && (before == nullptr || !before->pending())) enqueue(pod);
    return;
  }
  if (after == nullptr || after->ended() || after->terminating()) {
    withdraw(pod);
    record(pod).outcome = {.key = change.object()->key(), .result = outcome::Result::Skipped};
    note(pod, Step::Deleted);
  } else if (after->hasNode() && !after->assumed) {
    withdraw(pod);
    update(record(pod), {.key = after->key(), .result = outcome::Result::Scheduled, .node = after->spec.nodeName});
    note(pod, Step::BoundElsewhere, after->spec.nodeName.text());
  } else {
    queue_.refresh(pod);
  }
}

void Loop::withdraw(PodId pod) {
  queue_.forget(pod);
  if (isWaiting(pod)) releaseWaiter(pod);
  stopKeepingEventsIfNobodyWaits();
}

void Loop::apply(Effects effects) {
  absorb(std::move(effects));
  drain();
}

void Loop::noteLastingProgress() {
  ++progress_;
  preemptedWaiters_.clear();
}

Delta Loop::edit(const Edit& edit) {
  Delta change = cluster_.apply(edit);
  if (change.object() == nullptr) return change;
  ++version_;
  if (setup_.journal != nullptr) setup_.journal->changed(change);
  return change;
}

void Loop::announce(Delta change) {
  if (waker_ && change.object() != nullptr) unannounced_.push_back(std::move(change));
}

// The edits count at once, for the next plugin that looks.
void Loop::absorb(Effects effects) {
  for (const Edit& one : effects.edits) {
    Delta change = edit(one);
    if (change.is<api::ResourceClaim>()) noteLastingProgress();  // PostFilter frees one claim in each attempt
    announce(std::move(change));
  }
  if (effects.reorder) queue_.reorder();
  if (!effects.activate.empty() || !effects.allow.empty() || !effects.reject.empty()) {
    deferred_.push_back(std::move(effects));
  }
}

void Loop::drain() {
  while (!deferred_.empty() || !unannounced_.empty()) {
    if (deferred_.empty()) {
      const Delta change = std::move(unannounced_.front());
      unannounced_.pop_front();
      waker_->notify(change);
      continue;
    }
    const Effects effects = std::move(deferred_.front());
    deferred_.pop_front();
    for (const PodId pod : effects.allow) allowWaiter(pod);
    for (const Effects::RejectedWaiter& rejected : effects.reject) rejectWaiter(rejected);
    for (const PodId pod : effects.activate) {
      if (queue_.activate(pod)) note(pod, Step::Woken, "a plugin, for its gang");
    }
  }
}

void Loop::note(PodId pod, Step step, std::string_view text) {
  if (setup_.journal != nullptr) setup_.journal->note(pod, step, Symbol(text), record(pod).attempts);
}

outcome::Outcome Loop::finish() {
  outcome::Outcome result;
  result.warnings = warnings_.list();
  result.pods.reserve(records_.size());
  for (Record& entry : records_) {
    if (entry.firstFailure) entry.outcome.firstMessage = entry.firstFailure->message;
    result.pods.push_back(std::move(entry.outcome));
  }
  sortByKey(result.pods);
  return result;
}

}  // namespace ksched::scheduler

#include "queue/queue.h"

#include <algorithm>

#include "base/lists.h"
#include "release/behaviour.h"

namespace ksched::queue {
namespace {

using release::Behaviour;

constexpr Duration kBackoffTick = seconds(1);
constexpr Duration kFlushTick = seconds(30);

}  // namespace

Queue::Queue(const Cluster& cluster, Setup setup)
    : cluster_(cluster),
      setup_(std::move(setup)),
      popsFromBackoff_(!setup_.timers || cluster.release().has(Behaviour::PopsFromBackoffQueue)),
      now_(setup_.start),
      active_([this](const Entry& a, const Entry& b) { return sortsFirst(a, b); }),
      backoff_([this](const Entry& a, const Entry& b) { return endsBackoffFirst(a, b); }),
      errorBackoff_([this](const Entry& a, const Entry& b) { return endsBackoffFirst(a, b); }) {}

void Queue::add(PodId pod, const Profile& profile) {
  const Time queuedAt = stamp();
  Entry& entry = entries_[pod] = {.queued = {pod, queuedAt, queuedAt}, .profile = &profile, .failedAt = now_};
  if (admit(entry)) toActive(entry);
}

void Queue::forget(PodId pod) {
  const auto found = entries_.find(pod);
  if (found == entries_.end()) return;
  detach(found->second);
  entries_.erase(found);
}

const Entry* Queue::find(PodId pod) const {
  const auto found = entries_.find(pod);
  return found == entries_.end() ? nullptr : &found->second;
}

bool Queue::canPop() const { return !active_.empty() || (popsFromBackoff_ && !backoff_.empty()); }

PodId Queue::pop() {
  if (!canPop()) return {};
  Entry& entry = active_.empty() ? backoff_.top() : active_.top();
  detach(entry);
  return entry.id();
}

void Queue::take(PodId pod) { detach(entries_.at(pod)); }

void Queue::reject(PodId pod, std::vector<Symbol> rejectors) {
  Entry& entry = entries_.at(pod);
  detach(entry);
  entry.rejectors = std::move(rejectors);
  entry.gatedBy = {};
  if (entry.rejectors.empty() && cluster_.release().has(Behaviour::ErrorsBackOffSeparately)) {
    ++entry.errorsInARow;
  } else {
    ++entry.rejections;
    entry.errorsInARow = 0;
  }
  entry.failedAt = now_;
  entry.queued.lastQueued = stamp();
  if (setup_.timers) entry.backoffEnd = now_ + backoffOf(entry);

  if (setup_.timers && entry.rejectors.empty()) {
    sendOn(entry);
  } else {
    toPool(entry);
  }
}

bool Queue::requeue(PodId pod) {
  Entry& entry = entries_.at(pod);
  detach(entry);
  return sendOn(entry);
}

bool Queue::activate(PodId pod) {
  const auto found = entries_.find(pod);
  if (found == entries_.end()) return false;
  Entry& entry = found->second;
  if (entry.place == Place::None || entry.place == Place::Active) return false;
  detach(entry);
  if (!admit(entry)) return false;
  toActive(entry);
  return true;
}

void Queue::gate(PodId pod, Symbol plugin) {
  Entry& entry = entries_.at(pod);
  detach(entry);
  toPoolAsGated(entry, plugin);
}

void Queue::retryAtOnce(PodId pod) {
  Entry& entry = entries_.at(pod);
  detach(entry);
  entry.queued.lastQueued = entry.queued.firstQueued;
  if (admit(entry)) toActive(entry);
}

void Queue::refresh(PodId pod) {
  Entry& entry = entries_.at(pod);
  if (!entry.inPool()) return reorder();
  pool_.erase(entry);
  entry.shape = shapeOf(pod);
  pool_.insert(entry);
}

void Queue::reorder() {
  for (PodHeap* heap : {&active_, &backoff_, &errorBackoff_}) heap->invalidate();
}

Time Queue::flushTimeOf(PodId pod) const {
  return floorTo(kFlushTick, entries_.at(pod).failedAt + setup_.timers->maxInPool) + kFlushTick;
}

std::optional<Time> Queue::nextTick() {
  std::optional<Time> next;
  const auto consider = [&](Duration period, Time strictlyAfter) {
    const Time due = floorTo(period, std::max(strictlyAfter, now_)) + period;
    if (!next || due < *next) next = due;
  };
  for (PodHeap* heap : {&backoff_, &errorBackoff_}) {
    if (!heap->empty()) consider(kBackoffTick, heap->top().backoffEnd);
  }
  if (!flushOrder_.empty()) consider(kFlushTick, flushOrder_.begin()->first + setup_.timers->maxInPool);
  return next;
}

void Queue::tick() {
  if (floorTo(kBackoffTick, now_) != now_) return;
  releaseBackoffs(backoff_);
  releaseBackoffs(errorBackoff_);
  if (floorTo(kFlushTick, now_) == now_) flush();
}

std::int64_t Queue::skipRetries(PodId pod, Time until) {
  const auto found = entries_.find(pod);
  if (found == entries_.end()) return 0;
  Entry& entry = found->second;
  const std::optional<Duration> period = retryPeriodOf(entry);
  const std::int64_t retries = period ? (until - entry.failedAt).nanos / period->nanos - 1 : 0;
  if (retries <= 0) return 0;

  const Duration skipped{retries * period->nanos};
  if (flushOrder_.erase({entry.failedAt, pod}) != 0) flushOrder_.emplace(entry.failedAt + skipped, pod);
  entry.failedAt = entry.failedAt + skipped;
  if (entry.place == Place::Gated) return 0;

  entry.backoffEnd = entry.backoffEnd + skipped;
  (entry.errorsInARow > 0 ? entry.errorsInARow : entry.rejections) += retries;
  errorBackoff_.invalidate();
  if (setup_.journal != nullptr) {
    setup_.journal->note(pod, Journal::Step::Repeated, {}, retries);
    if (entry.inPool()) setup_.journal->of(pod).history.flushes += retries;
  }
  return retries;
}

// Set once only timers retry the pod, and at even intervals.
std::optional<Duration> Queue::retryPeriodOf(const Entry& entry) const {
  const auto periodOf = [&](Duration tick, Duration wait) -> std::optional<Duration> {
    if (floorTo(tick, entry.failedAt) != entry.failedAt) return std::nullopt;
    return floorTo(tick, entry.failedAt + wait) + tick - entry.failedAt;
  };
  const Timers& timers = *setup_.timers;
  if (entry.inPool() && isFlushable(entry) &&
      (popsFromBackoff_ || timers.maxBackoff <= std::max(timers.maxInPool, kFlushTick))) {
    return periodOf(kFlushTick, timers.maxInPool);
  }
  if (entry.place == Place::Backoff && entry.rejectors.empty() && backoffOf(entry) == timers.maxBackoff) {
    return periodOf(kBackoffTick, timers.maxBackoff);
  }
  return std::nullopt;
}

bool Queue::sortsFirst(const Entry& a, const Entry& b) const {
  if (setup_.sort->goesFirst(cluster_, a.queued, b.queued)) return true;
  return a.queued.firstQueued < b.queued.firstQueued && !setup_.sort->goesFirst(cluster_, b.queued, a.queued);
}

// Backoffs that the same tick releases count as equal.
bool Queue::endsBackoffFirst(const Entry& a, const Entry& b) const {
  if (!setup_.timers) return sortsFirst(a, b);
  const Time first = floorTo(kBackoffTick, a.backoffEnd);
  const Time second = floorTo(kBackoffTick, b.backoffEnd);
  return first != second ? first < second : sortsFirst(a, b);
}

// A real clock never gives QueueSort the same time twice. These run a little behind, so that they stay below any time
// that a plugin notes at this instant.
Time Queue::stamp() {
  constexpr std::int64_t kLagNanos = 500'000;
  lastStamp_ = {std::max(now_.nanos - kLagNanos, lastStamp_.nanos + 1)};
  return lastStamp_;
}

Time Queue::floorTo(Duration period, Time time) const {
  return setup_.start + Duration{(time - setup_.start).nanos / period.nanos * period.nanos};
}

Duration Queue::backoffOf(const Entry& entry) const {
  const Duration limit = setup_.timers->maxBackoff;
  Duration backoff = setup_.timers->initialBackoff;
  const std::int64_t failures = entry.errorsInARow > 0 ? entry.errorsInARow : entry.rejections;
  for (std::int64_t n = 1; n < failures && backoff < limit && backoff.nanos > 0; ++n) backoff = backoff + backoff;
  return std::min(backoff, limit);
}

bool Queue::isFlushable(const Entry& entry) const {
  if (!setup_.timers) return false;
  return entry.gatedBy.empty() ||
         (!entry.hasSchedulingGates() && cluster_.release().has(Behaviour::FlushRetriesGatedPods));
}

PodHeap& Queue::backoffHeapOf(const Entry& entry) {
  return setup_.timers && entry.rejectors.empty() ? errorBackoff_ : backoff_;
}

// Puts the pod into the pool if PreEnqueue refuses it.
bool Queue::admit(Entry& entry) {
  entry.gatedBy = setup_.preEnqueue(entry.id());
  if (entry.gatedBy.empty()) return true;
  toPoolAsGated(entry, entry.gatedBy);
  return false;
}

bool Queue::sendOn(Entry& entry) {
  const bool backingOff = !setup_.timers || (entry.gatedBy.empty() && now_ < entry.backoffEnd);
  // PreEnqueue guards the queues from which a pod can be popped.
  if ((!backingOff || popsFromBackoff_) && !admit(entry)) return false;
  if (backingOff) {
    entry.place = Place::Backoff;
    backoffHeapOf(entry).push(entry);
  } else {
    toActive(entry);
  }
  return true;
}

void Queue::toActive(Entry& entry) {
  entry.place = Place::Active;
  active_.push(entry);
}

void Queue::toPool(Entry& entry) {
  entry.place = entry.gatedBy.empty() ? Place::Unschedulable : Place::Gated;
  entry.shape = shapeOf(entry.id());
  pool_.insert(entry);
  if (isFlushable(entry)) flushOrder_.emplace(entry.failedAt, entry.id());
  if (setup_.journal != nullptr) setup_.journal->enteredPool(entry.id(), entry.group);
}

void Queue::toPoolAsGated(Entry& entry, Symbol plugin) {
  entry.gatedBy = plugin;
  addOnce(entry.rejectors, plugin);
  toPool(entry);
}

void Queue::detach(Entry& entry) {
  if (entry.place == Place::Active) active_.erase(entry);
  if (entry.place == Place::Backoff) backoffHeapOf(entry).erase(entry);
  if (entry.inPool()) {
    pool_.erase(entry);
    flushOrder_.erase({entry.failedAt, entry.id()});
    if (setup_.journal != nullptr) setup_.journal->leftPool(entry.id());
  }
  entry.place = Place::None;
}

void Queue::releaseBackoffs(PodHeap& heap) {
  while (!heap.empty() && heap.top().backoffEnd < now_) {
    Entry& entry = heap.top();
    detach(entry);
    if (popsFromBackoff_ || admit(entry)) toActive(entry);
  }
}

void Queue::flush() {
  while (!flushOrder_.empty() && now_ - flushOrder_.begin()->first > setup_.timers->maxInPool) {
    Entry& entry = entries_.at(flushOrder_.begin()->second);
    detach(entry);
    entry.failedAt = now_;  // one that stays gated is due again after the same time
    if (sendOn(entry) && setup_.journal != nullptr) setup_.journal->note(entry.id(), Journal::Step::Flushed);
  }
}

}  // namespace ksched::queue

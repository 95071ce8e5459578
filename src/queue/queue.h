#pragma once

#include <functional>
#include <optional>
#include <set>
#include <unordered_map>
#include <utility>
#include <vector>

#include "queue/journal.h"
#include "queue/pod_heap.h"
#include "queue/pool.h"

namespace ksched::queue {

struct Timers {
  Duration initialBackoff;
  Duration maxBackoff;
  Duration maxInPool;
};

// The scheduling queue: activeQ, backoffQ and the pool. It is told the time.
class Queue {
 public:
  struct Setup {
    const Plugin* sort = nullptr;
    // Runs PreEnqueue, and names the plugin that refuses the pod, if any. It must not call the queue.
    std::function<Symbol(PodId)> preEnqueue;
    // Without timers, a requeued pod waits only for activeQ to empty, and every failure leads to the pool.
    std::optional<Timers> timers;
    Time start;
    Journal* journal = nullptr;
  };

  Queue(const Cluster& cluster, Setup setup);
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;

  Time now() const { return now_; }
  void setNow(Time now) { now_ = now; }

  // The queue knows a pod from add() to forget(), also while it is taken.
  void add(PodId pod, const Profile& profile);
  void forget(PodId pod);
  const Entry* find(PodId pod) const;
  std::size_t size() const { return entries_.size(); }
  const Pool& pool() const { return pool_; }
  ShapeId shapeOf(PodId pod) { return shapes_.of(cluster_, pod); }

  // Whether pop() has a pod to give.
  bool canPop() const;
  // Takes the next pod to try; none if no pod may be tried now.
  PodId pop();
  // Takes a pod from wherever it is.
  void take(PodId pod);

  // Gives back a pod that was taken and has failed.
  void reject(PodId pod, std::vector<Symbol> rejectors);
  // From the pool to backoffQ or activeQ. False if PreEnqueue sends it back.
  bool requeue(PodId pod);
  // From the pool or backoffQ to activeQ. False if it was in neither, or PreEnqueue refuses it.
  bool activate(PodId pod);
  // From wherever it is to the pool, as if that plugin's PreEnqueue had refused it.
  void gate(PodId pod, Symbol plugin);
  // To activeQ, ahead of the pods of its rank.
  void retryAtOnce(PodId pod);
  // The pod's object has changed.
  void refresh(PodId pod);
  // QueueSort now compares queued pods differently.
  void reorder();

  // When the flush will take the pod out of the pool, where it is.
  Time flushTimeOf(PodId pod) const;
  // The next instant at which tick() has something to do.
  std::optional<Time> nextTick();
  // Releases the pods whose backoff has ended, then flushes the pool if that is due.
  void tick();
  // For a time in which the pod would only fail as it did: winds its timers on over all but the last of its retries
  // before `until`, and returns how many those were.
  std::int64_t skipRetries(PodId pod, Time until);

 private:
  bool sortsFirst(const Entry& a, const Entry& b) const;
  bool endsBackoffFirst(const Entry& a, const Entry& b) const;
  Time stamp();
  Time floorTo(Duration period, Time time) const;
  Duration backoffOf(const Entry& entry) const;
  std::optional<Duration> retryPeriodOf(const Entry& entry) const;
  bool isFlushable(const Entry& entry) const;
  PodHeap& backoffHeapOf(const Entry& entry);

  bool admit(Entry& entry);
  bool sendOn(Entry& entry);
  void toActive(Entry& entry);
  void toPool(Entry& entry);
  void toPoolAsGated(Entry& entry, Symbol plugin);
  void detach(Entry& entry);
  void releaseBackoffs(PodHeap& heap);
  void flush();

  const Cluster& cluster_;
  const Setup setup_;
  const bool popsFromBackoff_;
  Time now_;
  Time lastStamp_;
  Shapes shapes_;

  std::unordered_map<PodId, Entry> entries_;
  PodHeap active_;
  PodHeap backoff_;
  PodHeap errorBackoff_;  // pods with no rejector, which are never popped early
  Pool pool_;
  std::set<std::pair<Time, PodId>> flushOrder_;
};

}  // namespace ksched::queue

#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <set>
#include <string_view>
#include <unordered_map>

#include "base/progress.h"
#include "queue/waker.h"
#include "scheduler/config/configured.h"
#include "scheduler/loop/entries.h"
#include "scheduler/loop/waiting_room.h"

namespace ksched::scheduler {

// A running scheduler on a virtual clock: it pops pods, runs their cycles and carries the decisions out. A driver says
// when: settle() for `schedule`, replay() for a Timeline. Each public step has all its consequences before it returns.
class Loop {
 public:
  struct Setup {
    outcome::Detail detail = outcome::Detail::Brief;
    bool events = false;  // changes wake the pool; otherwise only requeue() does
    bool timers = false;  // backoff and the flush are real; otherwise a preemptor is tried again at once
    Time start = kClockStart;
    queue::Journal* journal = nullptr;
  };

  // A pod that was pending at some time.
  struct Record {
    PodId pod;
    const Profile* profile = nullptr;  // null if it is Skipped
    outcome::PodOutcome outcome;       // as it stands
    std::shared_ptr<const outcome::PodOutcome> firstFailure;
    std::int64_t attempts = 0;
    std::uint64_t triedAtVersion = 0;  // see version()
  };

  Loop(const Scheduler& scheduler, Cluster& cluster, Setup setup);

  const Scheduler& scheduler() const { return scheduler_; }
  Cluster& cluster() { return cluster_; }
  queue::Queue& queue() { return queue_; }
  Context context(const Profile& profile) const { return {cluster_, profile, now(), scheduler_.seed}; }
  Time now() const { return queue_.now(); }
  void setNow(Time now);

  // In order of arrival.
  std::deque<Record>& records() { return records_; }
  Record& record(PodId pod) { return *recordOf_.at(pod); }
  // Binds, evictions and freed claims so far. A waiter comes back after its preemption, so that counts only once
  // between two of the others.
  std::uint64_t progress() const { return progress_; }
  // Grows with each change to an object.
  std::uint64_t version() const { return version_; }

  // The queue. enqueue() records the pod as Skipped if the scheduler would never try it.
  void enqueuePending();
  void enqueue(PodId pod);
  // In one of the queues or between two steps of its turn, and not held at Permit.
  bool isQueued(PodId pod) const { return queue_.find(pod) != nullptr && !isWaiting(pod); }
  PodId pop() { return queue_.pop(); }
  void requeue(PodId pod);
  void requeueAll();
  // For a pod whose turn comes with another's: takes it out of the pool, unless PreEnqueue refuses it. Says whether it
  // may be tried.
  bool summon(PodId pod);
  // Holds a queued pod back, as a refusal by PreEnqueue does.
  void gate(PodId pod, const Status& refusal);
  // The queue's timers, then the Permit timeouts that are due.
  void tick();
  // A change from outside the scheduler.
  void deliver(const Edit& edit, bool changesAnnotations = false);

  // One cycle, carried out. The pod is taken from wherever it is queued.
  void attempt(PodId pod);

  // The parts of attempt(), for a driver that runs cycles itself. beginAttempt() takes the pod and counts the attempt;
  // bind() or fail() ends it. describe() also collects the cycle's warnings.
  void beginAttempt(PodId pod);
  outcome::PodOutcome describe(const Decision& decision);
  void apply(Effects effects);
  void bind(PodId pod, NodeId node, const Edits& reservations, outcome::PodOutcome entry);
  // The rejectors are the entry's unschedulablePlugins. `nominate` is as Decision's.
  void fail(PodId pod, outcome::PodOutcome entry, std::optional<Symbol> nominate);
  void evict(PodId victim, PodId preemptor);
  // With timers it backs off like any other pod.
  void retryPreemptor(PodId pod);

  // Permit.
  bool isWaiting(PodId pod) const { return waiting_.find(pod) != nullptr; }
  std::optional<Time> firstDeadline() const;
  void timeOutDue();

  // The entries of records(), and the warnings. The loop is spent.
  outcome::Outcome finish();

 private:
  // The failure of one replica, which the others would repeat while the cluster stays as it is.
  struct KnownFailures {
    std::uint64_t version = 0;
    std::size_t searchStart = 0;
    std::unordered_map<queue::ShapeId, outcome::PodOutcome> byShape;
  };

  Symbol preEnqueue(PodId pod);
  void markGated(PodId pod, const Status& refusal);
  void follow(const Delta& change);
  void withdraw(PodId pod);

  const outcome::PodOutcome* knownFailure(PodId pod);
  void rememberFailure(const Decision& decision, const outcome::PodOutcome& entry);
  void carryOut(PodId pod, Decision& decision, outcome::PodOutcome entry);
  void update(Record& record, outcome::PodOutcome entry);
  void markBound(PodId pod, Symbol node, queue::Journal::Step step);
  void markFailed(PodId pod, outcome::PodOutcome entry, std::optional<Symbol> nominate, queue::Journal::Step step);

  void hold(PodId pod, const Decision& decision, outcome::PodOutcome entry);
  void allowWaiter(PodId pod);
  void rejectWaiter(const Effects::RejectedWaiter& rejected);
  std::size_t releaseWaiter(PodId pod);
  void unreserve(PodId pod);
  void stopKeepingEventsIfNobodyWaits();

  void noteLastingProgress();
  Delta edit(const Edit& edit);
  void announce(Delta change);
  void absorb(Effects effects);
  void drain();
  void note(PodId pod, queue::Journal::Step step, std::string_view text = {});

  const Scheduler& scheduler_;
  Cluster& cluster_;
  const Setup setup_;
  queue::Queue queue_;
  std::optional<queue::Waker> waker_;
  WaitingRoom waiting_;

  std::deque<Record> records_;
  std::unordered_map<PodId, Record*> recordOf_;
  WarningSet warnings_;
  KnownFailures known_;
  std::uint64_t progress_ = 0;
  std::set<PodId> preemptedWaiters_;  // since the last lasting progress
  std::uint64_t version_ = 0;
  std::optional<Progress> firstAttempts_;

  // Consequences that wait for drain(), so that no step runs inside another.
  std::deque<Effects> deferred_;
  std::deque<Delta> unannounced_;
};

}  // namespace ksched::scheduler

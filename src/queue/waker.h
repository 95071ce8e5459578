#pragma once

#include <cstddef>
#include <span>
#include <unordered_map>
#include <vector>

#include "queue/notices.h"
#include "queue/queue.h"
#include "queue/subscriptions.h"

namespace ksched::queue {

// Offers changes to the pods of the pool, and requeues those that they may help.
class Waker {
 public:
  Waker(const Cluster& cluster, std::span<const Profile> profiles, Queue& queue, Journal* journal);

  // Call it once the cluster shows the change.
  void notify(const Delta& change, bool changesAnnotations = false);

  // With hints, events are kept for a pod that waits at Permit. If it is rejected they are offered to it then.
  std::size_t startKeeping();
  void offerKept(PodId pod, std::size_t since);
  void stopKeeping();

 private:
  // What one notice means for one group of the pool.
  struct Hearing {
    const Notice& notice;
    const Pool::Group& group;
    std::vector<const Subscription*> interested;  // of the group's rejectors
  };
  struct Waking {
    PodId pod;
    const Subscription* by;  // null if no plugin was asked
  };

  void offerToPool(const Notice& notice);
  void offerToGroup(const Notice& notice, const Pool::Group& group);
  void offerToOne(const Notice& notice, PodId pod);
  bool anyoneRegisters(const Notice& notice) const;
  Hearing hearingOf(const Notice& notice, const Pool::Group& group) const;
  bool gateHears(const Hearing& hearing) const;
  const Subscription* firstToRequeue(const Hearing& hearing, PodId pod) const;
  void wake(const Hearing& hearing, const std::vector<Waking>& woken);

  bool recording() const { return journal_ != nullptr && journal_->inEvent(); }
  outcome::DecisionIndex answers(const Hearing& hearing, const Subscription* requeuer);
  void recordForGroup(const Pool::Group& group, const outcome::EventDecision& decision);
  void recordForCohort(const Pool::Cohort& cohort, outcome::DecisionIndex decision);

  const Cluster& cluster_;
  Queue& queue_;
  Journal* journal_;
  std::unordered_map<const Profile*, std::vector<Subscription>> subscriptions_;
  std::unordered_map<const api::Kind*, Actions> registered_;
  bool keeping_ = false;
  std::vector<Notice> kept_;
};

}  // namespace ksched::queue

#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "api/timeline.h"
#include "cluster/edit.h"
#include "outcome/queue_history.h"

namespace ksched::queue {

// Takes down what happens in a replay.
class Journal {
 public:
  using Step = outcome::HistoryStep::Type;

  struct LoggedChange {
    Delta change;
    Duration at;
    std::optional<outcome::EventNumber> event;
  };
  // A stay in the pool, as positions in changes().
  struct Stay {
    std::size_t from = 0;
    Duration beganAt;
    std::size_t to = 0;
    Duration endedAt;
  };
  struct PodLog {
    outcome::QueueHistory history;
    Stay lastStay;
    bool wokenInTime = true;  // its last stay was ended by the queue's hints, and not by the flush or from outside
  };

  Journal();

  void setElapsed(Duration elapsed) { now_ = elapsed; }
  // What is noted between these two is put down to the event.
  void beginEvent(const api::TimelineEvent& event);
  void endEvent() { inEvent_ = false; }
  bool inEvent() const { return inEvent_; }

  void changed(const Delta& change) { changes_.push_back({change, now_}); }
  // The change just noted is the event itself, and not the scheduler's doing.
  void claimForEvent(const Delta& change);
  void raised(const std::vector<std::string>& clusterEvents);
  // Of several decisions on one event, the one that got furthest is kept.
  void decidedForGroup(std::uint32_t group, outcome::DecisionIndex decision);
  void decidedForPod(PodId pod, outcome::DecisionIndex decision);
  outcome::DecisionIndex indexOf(const outcome::EventDecision& decision);

  void note(PodId pod, Step step, Symbol text = {}, std::int64_t count = 0);
  void enteredPool(PodId pod, std::uint32_t group);
  void leftPool(PodId pod);

  outcome::ReplayLog& log() { return *log_; }
  const std::vector<LoggedChange>& changes() const { return changes_; }
  PodLog& of(PodId pod);
  // Closes the pod's history, which the journal then no longer has.
  outcome::QueueHistory release(PodId pod);

 private:
  outcome::EventNumber eventCount() const { return static_cast<outcome::EventNumber>(log_->events.size()); }
  bool goesFurther(outcome::DecisionIndex decision, outcome::DecisionIndex than) const;

  std::shared_ptr<outcome::ReplayLog> log_;
  std::unordered_multimap<std::uint64_t, outcome::DecisionIndex> decisionsByHash_;
  std::unordered_map<PodId, PodLog> pods_;
  std::vector<LoggedChange> changes_;
  Duration now_;
  bool inEvent_ = false;
};

}  // namespace ksched::queue

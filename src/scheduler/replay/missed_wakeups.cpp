#include "scheduler/replay/missed_wakeups.h"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "framework/pipeline.h"
#include "scheduler/scheduler.h"

namespace ksched::scheduler {
namespace {

// Over so few changes we step back one at a time, and so find the last time that the pod began to fit. Over more we
// bisect, and find one of the times.
constexpr std::size_t kChangesToStepThrough = 64;

// A pod that may have been left waiting. Positions count the journal's changes.
struct Suspect {
  const Loop::Record* record;
  std::size_t from;  // it entered the pool
  std::size_t to;    // the last moment at which it was there
  Duration endedAt;
  Symbol node;
};

class WakeupSearch {
 public:
  WakeupSearch(Loop& loop, queue::Journal& journal)
      : loop_(loop), cluster_(loop.cluster()), journal_(journal), position_(journal.changes().size()) {}

  void run() {
    std::vector<Suspect> suspects = gather();
    std::stable_sort(suspects.begin(), suspects.end(), [](const Suspect& a, const Suspect& b) { return a.to > b.to; });
    std::vector<const Suspect*> fitting;
    std::size_t first = position_;
    for (Suspect& suspect : suspects) {
      moveTo(suspect.to);
      if (!couldRun(suspect)) continue;
      outcome::QueueHistory& history = journal_.of(suspect.record->pod).history;
      history.stuck = history.queue == queue::Place::Unschedulable;
      fitting.push_back(&suspect);
      first = std::min(first, suspect.from);
    }
    const std::size_t last = fitting.empty() ? first : fitting.front()->to;
    narrow(fitting, first, last, last - first <= kChangesToStepThrough);
    moveTo(journal_.changes().size());
  }

 private:
  std::vector<Suspect> gather() {
    std::vector<Suspect> suspects;
    for (const Loop::Record& record : loop_.records()) {
      const queue::Journal::PodLog& log = journal_.of(record.pod);
      const bool rescued = record.outcome.result == outcome::Result::Scheduled && !log.wokenInTime;
      if (log.history.queue != queue::Place::Unschedulable && !rescued) continue;
      std::size_t to = log.lastStay.to;
      if (rescued && to > log.lastStay.from && journal_.changes()[to - 1].change.pod == record.pod) --to;  // its bind
      suspects.push_back({&record, log.lastStay.from, to, log.lastStay.endedAt});
    }
    return suspects;
  }

  void moveTo(std::size_t target) {
    const auto& changes = journal_.changes();
    if (position_ != target) verdicts_.clear();
    while (position_ > target) cluster_.apply(inverse(changes[--position_].change));
    for (; position_ < target; ++position_) {
      const Delta& change = changes[position_].change;
      cluster_.apply(change.after ? Edit(Put{change.after}) : Edit(removed(*change.before)));
    }
  }

  // The node that a cycle would find now. Replicas are asked about once.
  Symbol nodeFor(const Loop::Record& record) {
    if (!cluster_.exists(record.pod) || !cluster_.pod(record.pod).pending()) return {};
    const bool nominated = !cluster_.pod(record.pod).status.nominatedNodeName.empty();
    const auto [verdict, isNew] =
        verdicts_.try_emplace({loop_.queue().shapeOf(record.pod), nominated ? record.pod : PodId()});
    if (isNew) {
      const Decision decision =
          runCycle(loop_.context(*record.profile), record.pod, {.runPostFilter = false, .runPermit = false});
      if (decision.result == outcome::Result::Scheduled) verdict->second = cluster_.nodeName(decision.node);
    }
    return verdict->second;
  }

  // A node is not enough for a member of a gang: the others must find theirs too.
  bool couldRun(Suspect& suspect) {
    const Loop::Record& record = *suspect.record;
    suspect.node = nodeFor(record);
    if (suspect.node.empty()) return false;
    if (record.profile->at(Point::Permit).empty()) return true;
    const outcome::Result alone = runCycle(loop_.context(*record.profile), record.pod, {.runPostFilter = false}).result;
    if (alone != outcome::Result::Waiting) return alone == outcome::Result::Scheduled;

    const auto [settled, isNew] = settled_.try_emplace(position_);
    if (isNew) {
      const Transaction untouched(cluster_);
      settled->second = scheduleAll(loop_.scheduler(), cluster_, outcome::Detail::Brief).pods;
    }
    return std::any_of(settled->second.begin(), settled->second.end(), [&](const outcome::PodOutcome& pod) {
      return pod.key == record.outcome.key && pod.result == outcome::Result::Scheduled;
    });
  }

  // Each of the pods fits at `high`, and is taken not to fit at `low`.
  void narrow(const std::vector<const Suspect*>& suspects, std::size_t low, std::size_t high, bool stepping) {
    if (suspects.empty()) return;
    if (high - low <= 1) {
      for (const Suspect* suspect : suspects) blame(*suspect, high);
      return;
    }
    const std::size_t middle = stepping ? high - 1 : low + (high - low) / 2;
    std::vector<const Suspect*> before;
    std::vector<const Suspect*> after;
    for (const Suspect* suspect : suspects) {
      const bool within = suspect->from < middle && middle < suspect->to;
      if (within) moveTo(middle);
      const bool fits = within ? !nodeFor(*suspect->record).empty() : middle > suspect->from;
      (fits ? before : after).push_back(suspect);
    }
    narrow(after, middle, high, stepping);
    narrow(before, low, middle, stepping);
  }

  // Such as the creation of the node whose update was missed.
  const std::vector<outcome::EventNumber>& earlierEventsOfItsObject(outcome::EventNumber missed) {
    constexpr std::size_t kMost = 3;
    const auto [found, isNew] = earlierEvents_.try_emplace(missed);
    std::vector<outcome::EventNumber>& earlier = found->second;
    const std::vector<outcome::ReplayedEvent>& events = journal_.log().events;
    for (outcome::EventNumber number = missed; isNew && number-- > 0 && earlier.size() < kMost;) {
      const outcome::ReplayedEvent& event = events[number];
      if (event.key == events[missed].key && event.kind == events[missed].kind && !event.clusterEvents.empty()) {
        earlier.insert(earlier.begin(), number);
      }
    }
    return earlier;
  }

  // The pod has fitted since `position`.
  void blame(const Suspect& suspect, std::size_t position) {
    queue::Journal::PodLog& log = journal_.of(suspect.record->pod);
    outcome::MissedWakeup missed{.since = log.lastStay.beganAt, .node = suspect.node};
    if (suspect.from < position && position <= suspect.to) {
      const auto& [change, at, event] = journal_.changes()[position - 1];
      missed = {event, {change.before, change.after}, at, {}, suspect.node};
    }
    if (missed.event) missed.earlierEvents = earlierEventsOfItsObject(*missed.event);
    if (log.history.stuck) missed.untilFlush = loop_.queue().flushTimeOf(suspect.record->pod) - loop_.now();
    missed.waited = suspect.endedAt - missed.since;
    if (log.history.stuck || missed.waited > Duration{}) log.history.missed = std::move(missed);
  }

  Loop& loop_;
  Cluster& cluster_;
  queue::Journal& journal_;
  std::size_t position_;
  std::map<std::pair<queue::ShapeId, PodId>, Symbol> verdicts_;  // at position_
  std::map<std::size_t, std::vector<outcome::PodOutcome>> settled_;
  std::map<outcome::EventNumber, std::vector<outcome::EventNumber>> earlierEvents_;
};

}  // namespace

void findMissedWakeups(Loop& loop, queue::Journal& journal) { WakeupSearch(loop, journal).run(); }

}  // namespace ksched::scheduler

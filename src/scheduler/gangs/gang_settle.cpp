#include "scheduler/gangs/gang_settle.h"

#include <algorithm>
#include <cstddef>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "plugins/gangs/gang_scheduling.h"
#include "plugins/gangs/podgroup_status.h"
#include "scheduler/gangs/turn.h"

namespace ksched::scheduler {
namespace {

constexpr Duration kGangCycleTime = milliseconds(1);
constexpr Duration kTimeBetweenRounds = minutes(5);
constexpr std::size_t kFruitlessCyclesPerMember = 10;
// A large gang would only repeat itself for ten times as long as it takes to place it.
constexpr std::size_t kMostUndisturbedCycles = 200;

void runController(Loop& loop, api::Dialect dialect) {
  loop.apply({.edits = plugins::statusUpdates(loop.cluster(), dialect)});
}

struct TurnTaken {
  std::size_t cycles;
  bool fruitful;
};

TurnTaken takeTimedTurn(Loop& loop, PodId pod, api::Dialect controlled) {
  const std::uint64_t before = loop.progress();
  const std::size_t cycles = takeTurn(loop, pod);
  loop.setNow(loop.now() + Duration{kGangCycleTime.nanos * static_cast<std::int64_t>(cycles)});
  const bool fruitful = loop.progress() != before;
  const bool evicted = fruitful && loop.queue().find(pod) != nullptr;
  if (evicted) runController(loop, controlled);
  return {cycles, fruitful};
}

class GangRounds {
 public:
  explicit GangRounds(Loop& loop) : loop_(loop), cluster_(loop.cluster()) {}

  // Says whether it made progress.
  bool run() {
    const std::uint64_t before = loop_.progress();
    drainQueue();
    // A gang that wakes itself starves its last members, and holds room whenever another pod is tried.
    std::stable_partition(starved_.begin(), starved_.end(), [&](PodId pod) { return gangOfPod(pod) == nullptr; });
    const std::vector<PodId> starved = std::exchange(starved_, {});
    for (const PodId pod : starved) {
      if (loop_.isQueued(pod) && !triedAsMember(pod)) giveTurn(pod);
    }
    finishAttemptsOf(starved);
    while (loop_.firstDeadline()) skipToFirstDeadline();
    for (const PodId pod : std::exchange(setAside_, {})) {
      if (const queue::Entry* entry = loop_.queue().find(pod)) loop_.queue().reject(pod, entry->rejectors);
    }

    const bool fruitful = loop_.progress() != before;
    std::erase_if(efforts_, [&](const auto& entry) { return fruitful || !entry.second.cutShort(); });
    tries_.clear();
    return fruitful;
  }

 private:
  // What a gang has spent since it last bound or evicted a pod.
  struct Effort {
    std::size_t allowed = 0;
    std::size_t allowedUndisturbed = 0;
    std::size_t cycles = 0;
    std::size_t undisturbed = 0;  // while no other gang held room

    bool cutShort() const { return allowedUndisturbed < allowed && undisturbed >= allowedUndisturbed; }
  };

  const Gang* gangOfPod(PodId pod) const {
    const Gang* gang = gangOf(cluster_, cluster_.pod(pod), api::Dialect::SchedulerPlugins);
    return gang != nullptr ? gang : gangOf(cluster_, cluster_.pod(pod), plugins::nativeDialect(cluster_.release()));
  }

  // A group cycle tries a member without popping it.
  bool triedAsMember(PodId pod) const { return gangOfPod(pod) != nullptr && loop_.record(pod).attempts > 0; }

  Effort& effortOf(const Gang& gang) {
    const auto [entry, isNew] = efforts_.try_emplace(&gang);
    Effort& effort = entry->second;
    if (!isNew) return effort;
    const api::Pod& first = cluster_.pod(*gang.members.begin());
    const bool alike = std::all_of(gang.members.begin(), gang.members.end(),
                                   [&](PodId id) { return api::interchangeable(cluster_.pod(id), first); });
    effort.allowed = kFruitlessCyclesPerMember * gang.members.size();
    // Where members differ, the order in which they come back may matter.
    effort.allowedUndisturbed = std::max(kMostUndisturbedCycles, alike ? 0 : gang.members.size());
    return effort;
  }

  // A gang is stopped between two of its attempts where possible, so that its pods keep their real messages.
  bool hasHadEnough(PodId pod) {
    const Gang* gang = gangOfPod(pod);
    if (gang == nullptr) return tries_[pod] >= kFruitlessCyclesPerMember;
    const Effort& effort = effortOf(*gang);
    if (!gang->waiting.empty()) return effort.cycles >= 2 * effort.allowed;
    return effort.cycles >= effort.allowed || effort.cutShort();
  }

  void giveTurn(PodId pod) {
    const Gang* gang = gangOfPod(pod);
    std::erase_if(holdingRoom_, [](const Gang* other) { return other->waiting.empty(); });
    const bool undisturbed = holdingRoom_.size() == holdingRoom_.count(gang);
    const TurnTaken turn = takeTimedTurn(loop_, pod, api::Dialect::SchedulerPlugins);
    if (gang == nullptr) {
      tries_[pod] = turn.fruitful ? 0 : tries_[pod] + 1;
      return;
    }
    holdingRoom_.insert(gang);
    Effort& effort = effortOf(*gang);
    effort.cycles = turn.fruitful ? 0 : effort.cycles + turn.cycles;
    effort.undisturbed = turn.fruitful ? 0 : effort.undisturbed + (undisturbed ? turn.cycles : 0);
  }

  // Those that now wait would be joined by their siblings, until one of those fails and they are rejected.
  void finishAttemptsOf(const std::vector<PodId>& pods) {
    std::unordered_set<const Gang*> finished;
    for (const PodId pod : pods) {
      const Gang* gang = loop_.isWaiting(pod) ? gangOfPod(pod) : nullptr;
      if (gang == nullptr || !finished.insert(gang).second) continue;
      for (const PodId sibling : pendingMembers(cluster_, *gang)) {
        const queue::Entry* entry = loop_.queue().find(sibling);
        if (entry != nullptr && entry->gatedBy.empty() && !gang->waiting.empty()) giveTurn(sibling);
      }
    }
  }

  void drainQueue() {
    while (loop_.queue().canPop() || loop_.firstDeadline()) {
      const PodId pod = loop_.pop();
      if (!pod) {
        skipToFirstDeadline();
      } else if (!hasHadEnough(pod)) {
        giveTurn(pod);
      } else {
        (triedAsMember(pod) ? setAside_ : starved_).push_back(pod);
      }
    }
  }

  void skipToFirstDeadline() {
    loop_.setNow(std::max(loop_.now(), *loop_.firstDeadline()));
    loop_.tick();
  }

  Loop& loop_;
  const Cluster& cluster_;
  std::unordered_map<const Gang*, Effort> efforts_;
  std::unordered_map<PodId, std::size_t> tries_;  // of pods outside gangs
  std::unordered_set<const Gang*> holdingRoom_;
  // Popped and not given back, so that nothing wakes them. The starved get one turn when the queue is empty.
  std::vector<PodId> setAside_;
  std::vector<PodId> starved_;
};

std::vector<PodId> failedByRank(Loop& loop) {
  std::vector<PodId> failed;
  for (const Loop::Record& record : loop.records()) {
    if (record.attempts > 0 && loop.queue().find(record.pod) != nullptr) failed.push_back(record.pod);
  }
  const Cluster& cluster = loop.cluster();
  std::stable_sort(failed.begin(), failed.end(),
                   [&](PodId a, PodId b) { return cluster.pod(a).priority() > cluster.pod(b).priority(); });
  return failed;
}

// One turn for each pod that no round of this pass has reached before. Says whether it made progress.
bool runKoordinatorPass(Loop& loop, const std::vector<PodId>& pods) {
  const std::uint64_t before = loop.progress();
  std::vector<std::int64_t> attemptsBefore;
  attemptsBefore.reserve(pods.size());
  for (const PodId pod : pods) attemptsBefore.push_back(loop.record(pod).attempts);
  for (std::size_t i = 0; i < pods.size(); ++i) {
    if (loop.record(pods[i]).attempts != attemptsBefore[i]) continue;
    // A preemptor goes again at once.
    for (bool again = true; again && loop.isQueued(pods[i]);) {
      again = takeTimedTurn(loop, pods[i], api::Dialect::Koordinator).fruitful;
    }
  }
  return loop.progress() != before;
}

}  // namespace

void settleGangs(Loop& loop) {
  runController(loop, api::Dialect::SchedulerPlugins);
  GangRounds rounds(loop);
  rounds.run();
  do {
    loop.setNow(loop.now() + kTimeBetweenRounds);
    loop.requeueAll();
  } while (rounds.run());
}

void settleKoordinator(Loop& loop) {
  runController(loop, api::Dialect::Koordinator);
  std::vector<PodId> pods;
  while (const PodId pod = loop.pop()) pods.push_back(pod);
  while (runKoordinatorPass(loop, pods)) pods = failedByRank(loop);

  // Later failures depend on the order of retries, which in the real scheduler is random.
  for (Loop::Record& record : loop.records()) {
    if (!record.firstFailure || !isFailure(record.outcome.result) || !loop.cluster().exists(record.pod)) continue;
    record.outcome.result = record.firstFailure->result;
    record.outcome.message = record.firstFailure->message;
    record.outcome.diagnosis = record.firstFailure->diagnosis;
    record.outcome.rejections = record.firstFailure->rejections;
  }
}

}  // namespace ksched::scheduler

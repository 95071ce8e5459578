#include "scheduler/settle.h"

#include <algorithm>

namespace ksched::scheduler {
namespace {

constexpr Duration kCycleTime = milliseconds(1);
constexpr Duration kBetweenRounds = minutes(5);
// A gang that half fits wakes itself for ever.
constexpr std::size_t kFruitlessCyclesPerPod = 10;

bool holdsPods(const Scheduler& scheduler) {
  return std::any_of(scheduler.profiles.begin(), scheduler.profiles.end(),
                     [](const Profile& profile) { return !profile.at(Point::Permit).empty(); });
}

// Without gangs, a pod that has seen the cluster as it is would fail as it did.
void requeueFailed(Loop& loop) {
  const bool all = holdsPods(loop.scheduler());
  for (const PodId pod : loop.queue().pool().pods()) {
    if (all || loop.record(pod).triedAtVersion != loop.version()) loop.requeue(pod);
  }
}

void timeOutNext(Loop& loop) {
  loop.setNow(std::max(loop.now(), *loop.firstDeadline()));
  loop.timeOutFirst();
}

}  // namespace

void runRound(Loop& loop) {
  for (std::size_t fruitless = 0; fruitless < kFruitlessCyclesPerPod * loop.queue().size();) {
    if (const PodId pod = loop.pop()) {
      const std::uint64_t before = loop.progress();
      loop.attempt(pod);
      loop.setNow(loop.now() + kCycleTime);
      fruitless = loop.progress() == before ? fruitless + 1 : 0;
    } else if (loop.firstDeadline()) {
      timeOutNext(loop);
    } else {
      return;
    }
  }
  while (loop.firstDeadline()) timeOutNext(loop);
}

void settle(Loop& loop) {
  runRound(loop);
  std::uint64_t before = 0;
  do {
    before = loop.progress();
    loop.setNow(loop.now() + kBetweenRounds);
    requeueFailed(loop);
    runRound(loop);
  } while (loop.progress() != before);
}

outcome::Outcome scheduleAll(const Scheduler& scheduler, Cluster& cluster, outcome::Detail detail) {
  // Plain pods are retried in passes, so a bind never walks the pool. The members of a gang wake each other.
  Loop loop(scheduler, cluster, {.detail = detail, .events = holdsPods(scheduler)});
  loop.enqueuePending();
  settle(loop);
  return loop.finish();
}

}  // namespace ksched::scheduler

// The driver behind `schedule`. Those for gangs are in gang_settle.h.
#include <algorithm>

#include "scheduler/gangs/gang_plugins.h"
#include "scheduler/gangs/gang_report.h"
#include "scheduler/gangs/gang_settle.h"
#include "scheduler/gangs/turn.h"
#include "scheduler/scheduler.h"

namespace ksched::scheduler {
namespace {

bool holdsPods(const Scheduler& scheduler) {
  return std::any_of(scheduler.profiles.begin(), scheduler.profiles.end(),
                     [](const Profile& profile) { return !profile.at(Point::Permit).empty(); });
}

// Says whether it made progress.
bool runPass(Loop& loop) {
  const std::uint64_t before = loop.progress();
  while (const PodId pod = loop.pop()) {
    takeTurn(loop, pod);
    loop.setNow(loop.now() + milliseconds(1));
  }
  return loop.progress() != before;
}

// In passes, so that a bind never walks the pool. A pod that has seen the cluster as it is would fail as it did.
void settlePlainPods(Loop& loop) {
  runPass(loop);
  do {
    for (const PodId pod : loop.queue().pool().pods()) {
      if (loop.record(pod).triedAtVersion != loop.version()) loop.requeue(pod);
    }
  } while (runPass(loop));
}

template <class Enqueue>
outcome::Outcome settle(const Scheduler& scheduler, Cluster& cluster, outcome::Detail detail, Enqueue enqueue) {
  const bool koordinator = gangPlugin(scheduler, cluster.release(), api::Dialect::Koordinator) != nullptr;
  const bool membersWakeEachOther = holdsPods(scheduler) && !koordinator;
  Loop loop(scheduler, cluster, {.detail = detail, .events = membersWakeEachOther});
  enqueue(loop);
  if (koordinator) {
    settleKoordinator(loop);
  } else if (membersWakeEachOther) {
    settleGangs(loop);
  } else {
    settlePlainPods(loop);
  }
  return loop.finish();
}

}  // namespace

outcome::Outcome scheduleSome(const Scheduler& scheduler, Cluster& cluster, const std::vector<PodId>& pods,
                              outcome::Detail detail) {
  return settle(scheduler, cluster, detail, [&](Loop& loop) {
    for (const PodId pod : pods) loop.enqueue(pod);
  });
}

outcome::Outcome scheduleAll(const Scheduler& scheduler, Cluster& cluster, outcome::Detail detail) {
  outcome::Outcome result = settle(scheduler, cluster, detail, [](Loop& loop) { loop.enqueuePending(); });
  reportGangs(scheduler, cluster, result);
  return result;
}

}  // namespace ksched::scheduler

// The driver behind `schedule --each`.
#include <memory>
#include <utility>

#include "base/parallel.h"
#include "base/progress.h"
#include "framework/pipeline.h"
#include "framework/report.h"
#include "scheduler/gangs/gang_report.h"
#include "scheduler/loop/entries.h"
#include "scheduler/scheduler.h"

namespace ksched::scheduler {
namespace {

// A worker pays for a copy of the cluster and for indexes of its own: about as much per pod of the cluster as a cycle
// costs for this many nodes.
constexpr std::size_t kNodeVisitsPerCopiedPod = 50;
constexpr std::size_t kFewestVisitsForThreads = 200'000;

bool worthThreads(const Cluster& cluster, std::size_t pods) {
  return threadCount() > 1 &&
         pods * cluster.nodeCount() > kFewestVisitsForThreads + kNodeVisitsPerCopiedPod * cluster.podSlots();
}

}  // namespace

Attempt attemptAlone(const Scheduler& scheduler, Cluster& cluster, PodId pod, outcome::Detail detail) {
  if (auto skipped = skippedEntry(scheduler, cluster.pod(pod))) return {std::move(*skipped)};

  const Context context{cluster, *scheduler.profileFor(cluster.pod(pod)), kClockStart, scheduler.seed};
  Effects effects;
  const Status refusal = runPreEnqueue(context, pod, effects);
  cluster.applyAll(effects.edits);
  if (!refusal.ok()) return {gatedEntry(cluster.pod(pod), context.profile, refusal)};

  Decision decision = runCycle(context, pod);
  outcome::PodOutcome entry = report(decision, detail);
  if (isFailure(entry.result)) entry.firstMessage = entry.message;
  return {std::move(entry), std::move(decision)};
}

outcome::Outcome scheduleEach(const Scheduler& scheduler, Cluster& cluster, outcome::Detail detail) {
  const std::vector<PodId> pending = cluster.pendingPods();
  outcome::Outcome result;
  result.pods.resize(pending.size());
  std::vector<Warnings> warnings(pending.size());
  Progress progress("Scheduling", pending.size());

  const auto attempt = [&](std::size_t item, Cluster& own) {
    const Transaction untouched(own);
    Attempt made = attemptAlone(scheduler, own, pending[item], detail);
    if (made.decision.cycle) warnings[item] = std::move(made.decision.cycle->warnings);
    result.pods[item] = std::move(made.outcome);
    progress.advance();
  };

  if (worthThreads(cluster, pending.size())) {
    std::vector<std::unique_ptr<Cluster>> copies(threadCount() - 1);
    parallelFor(copies.size(),
                [&](std::size_t item, std::size_t) { copies[item] = std::make_unique<Cluster>(cluster); });
    parallelFor(pending.size(), [&](std::size_t item, std::size_t worker) {
      attempt(item, worker == 0 ? cluster : *copies[worker - 1]);
    });
  } else {
    for (std::size_t item = 0; item < pending.size(); ++item) attempt(item, cluster);
  }

  WarningSet distinct;
  for (const Warnings& some : warnings) distinct.add(some);
  result.warnings = distinct.list();
  sortByKey(result.pods);
  reportGangs(scheduler, cluster, result);
  return result;
}

}  // namespace ksched::scheduler

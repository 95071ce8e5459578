#include "actors/kube_scheduler/kube_scheduler.h"

#include <optional>
#include <unordered_map>
#include <vector>

#include "actors/controllers/replacement.h"
#include "api/node.h"
#include "api/object.h"
#include "api/pod.h"
#include "base/lists.h"
#include "base/text.h"
#include "base/warning.h"
#include "cluster/edit.h"
#include "cluster/ids.h"
#include "cluster/pod_order.h"
#include "cluster/watch.h"
#include "outcome/outcome.h"
#include "outcome/pod_outcome.h"
#include "outcome/podgroup_outcome.h"
#include "scheduler/gangs/gang_report.h"
#include "scheduler/scheduler.h"

namespace ksched::kube_scheduler {
namespace {

class KubeScheduler final : public actors::Actor {
 public:
  void step(actors::Turn& turn) override {
    if (turn.first) return start(turn);
    if (turn.settings.each) return;
    bool roomMayBeFree = false;
    std::vector<PodId> created;
    for (const Delta& change : turn.news()) {
      const auto* pod = api::as<api::Pod>(change.after);
      if (change.pod && change.before && (pod == nullptr || pod->pending())) turn.record.forget(change.before->key());
      if (pod != nullptr && pod->pending()) created.push_back(change.pod);
      roomMayBeFree = roomMayBeFree || (change.pod && change.before) || change.is<api::Node>();
    }
    pending_.insert(pending_.end(), created.begin(), created.end());
    // A rollout takes many turns, so the pods that were stuck before are tried again only when room is freed, and at
    // the end.
    if (!roomMayBeFree && !created.empty()) {
      const Watch::Position before = turn.watch.position();
      owesFullPass_ = true;
      sortByArrival(turn.cluster, created);
      run(turn, created);
      if (turn.watch.changedSince(before)) return;
    }
    if (roomMayBeFree || owesFullPass_) runAll(turn);
  }

  void finish(actors::Turn& turn, outcome::Outcome& outcome) override {
    if (firstGroups_ && !turn.watch.changedSince(firstRunEnded_)) {
      outcome.podGroups = std::move(*firstGroups_);
    } else if (!turn.settings.only) {
      outcome::Outcome all{.pods = turn.record.take()};
      reportGangs(*turn.settings.scheduler, turn.cluster, all);
      outcome.podGroups = std::move(all.podGroups);
      turn.record = {};
      turn.record.add(std::move(all.pods));
    }
  }

 private:
  void start(actors::Turn& turn) {
    const actors::Settings& settings = turn.settings;
    if (settings.only) {
      pending_ = *settings.only;
      for (const Delta& change : turn.news()) {
        if (change.pod && change.after) pending_.push_back(change.pod);
      }
      return runAll(turn);
    }
    const Watch::Position before = turn.watch.position();
    outcome::Outcome first = settings.each ? scheduleEach(*settings.scheduler, turn.cluster, settings.detail)
                                           : scheduleAll(*settings.scheduler, turn.cluster, settings.detail);
    firstRunEnded_ = turn.watch.position();
    firstGroups_ = std::move(first.podGroups);
    for (const outcome::PodOutcome& entry : first.pods) {
      if (entry.result != outcome::Result::Scheduled) pending_.push_back(turn.cluster.podId(entry.key));
    }
    if (absorb(turn, std::move(first), before)) runAll(turn);
  }

  void runAll(actors::Turn& turn) {
    owesFullPass_ = false;
    const Cluster& cluster = turn.cluster;
    std::erase_if(pending_, [&](PodId pod) { return !pod || !cluster.exists(pod) || !cluster.pod(pod).pending(); });
    sortUnique(pending_);
    sortByArrival(cluster, pending_);
    run(turn, pending_);
  }

  void run(actors::Turn& turn, const std::vector<PodId>& pods) {
    const Watch::Position before = turn.watch.position();
    if (absorb(turn, scheduleSome(*turn.settings.scheduler, turn.cluster, pods, turn.settings.detail), before))
      runAll(turn);
  }

  // Says whether victims were made again.
  bool absorb(actors::Turn& turn, outcome::Outcome run, Watch::Position before) {
    for (const Warning& warning : run.warnings) turn.server.warn(warning);
    std::unordered_map<api::NamespacedName, api::NamespacedName> preemptorOf;
    for (const outcome::PodOutcome& entry : run.pods) {
      if (!entry.preemption || turn.settings.each) continue;
      const PodId pod = turn.cluster.podId(entry.key);
      if (!turn.settings.remakesAllVictims && (!pod || turn.cluster.pod(pod).stored)) continue;
      for (const api::NamespacedName victim : entry.preemption->victims) preemptorOf[victim] = entry.key;
    }
    turn.record.add(std::move(run.pods));
    return !preemptorOf.empty() && replaceVictims(turn, preemptorOf, before);
  }

  bool replaceVictims(actors::Turn& turn,
                      const std::unordered_map<api::NamespacedName, api::NamespacedName>& preemptorOf,
                      Watch::Position before) {
    bool replaced = false;
    for (const Delta& change : turn.watch.since(before)) {
      const auto preemptor = change.pod && !change.after ? preemptorOf.find(change.before->key()) : preemptorOf.end();
      if (preemptor == preemptorOf.end()) continue;
      const api::Pod& victim = *api::as<api::Pod>(change.before);
      turn.record.forget(victim.key());
      turn.server.releaseDevices(victim);
      controllers::replacePod(turn.server, victim, concat("evicted for ", toString(preemptor->second)));
      pending_.push_back(change.pod);
      replaced = true;
    }
    return replaced;
  }

  std::vector<PodId> pending_;  // and some that no longer are
  bool owesFullPass_ = false;
  std::optional<std::vector<outcome::PodGroupOutcome>> firstGroups_;
  Watch::Position firstRunEnded_ = 0;
};

}  // namespace

std::unique_ptr<actors::Actor> makeActor(const Cluster& /*cluster*/, const actors::Settings& settings) {
  return settings.scheduler != nullptr ? std::make_unique<KubeScheduler>() : nullptr;
}

}  // namespace ksched::kube_scheduler

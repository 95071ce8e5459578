#include "actors/controllers/controllers.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "actors/controllers/controller.h"
#include "actors/controllers/rollout.h"
#include "actors/controllers/stalls.h"
#include "api/object.h"
#include "api/pod.h"
#include "api/workloads.h"
#include "apiserver/api_server.h"
#include "base/phrases.h"
#include "base/text.h"
#include "cluster/edit.h"
#include "cluster/owner.h"
#include "cluster/watch.h"
#include "outcome/outcome.h"

namespace ksched::controllers {
namespace {

std::unique_ptr<Controller> controllerFor(std::shared_ptr<const Rollout> rollout, apiserver::ApiServer& server) {
  const api::Kind* kind = &rollout->workload->kind();
  if (kind == &api::DaemonSet::kKind) return makeDaemonSetController(std::move(rollout), server);
  if (kind == &api::StatefulSet::kKind) return makeStatefulSetController(std::move(rollout), server);
  return makeReplicaController(std::move(rollout), server);
}

class Controllers final : public actors::Actor {
 public:
  void step(actors::Turn& turn) override {
    if (!turn.cluster.has(Rollout::kKind)) return;
    Watch::Position seen = turn.lastTurnEnded;
    restartOvertaken(turn);
    do {
      const bool roomInQuota = anyPodLeft(turn.watch.since(seen));
      seen = turn.watch.position();
      for (auto& [key, controller] : controllers_) {
        if (!controller)
          controller = controllerFor(std::static_pointer_cast<const Rollout>(turn.cluster.get(Rollout::kKind, key)),
                                     turn.server);
        if (roomInQuota) controller->retryRefused();
        controller->step();
      }
    } while (turn.cluster.has(apiserver::Refusal::kKind) && anyPodLeft(turn.watch.since(seen)));
  }

  void finish(actors::Turn& turn, outcome::Outcome& outcome) override {
    const auto stalls = std::make_shared<Stalls>();
    const bool isWholeRun = turn.settings.scheduler != nullptr && !turn.settings.only && !turn.settings.each;
    if (turn.cluster.has(apiserver::Refusal::kKind)) turn.record.add(apiserver::refusedEntries(turn.cluster));
    for (const auto& [key, controller] : controllers_) {
      const std::int64_t count = controller->podsToCome();
      if (count <= 0) continue;
      turn.server.warn(
          {std::string(kPodsToCome), concat(describe(*controller->rollout().workload), " makes ",
                                            counted(count, "more pod"), " only once the earlier ones run")});
      if (isWholeRun) stalls->noteIfHeldByOldPod(turn.cluster, controller->rollout(), count);
    }
    if (!stalls->findings().empty()) outcome.sections.push_back(stalls);
  }

 private:
  static bool anyPodLeft(const std::vector<Delta>& changes) {
    return std::ranges::any_of(changes, [](const Delta& change) { return change.pod && !change.after; });
  }

  // Drops the controllers whose memory no longer holds, and lists those that are missing.
  void restartOvertaken(const actors::Turn& turn) {
    std::unordered_set<api::NamespacedName> overtaken;
    bool goalsChanged = controllers_.empty();
    for (const Delta& change : turn.news()) {
      goalsChanged = goalsChanged || change.is<Rollout>();
      if (change.pod && change.before && (!change.after || change.after->terminating()))
        overtaken.insert(ownerOf(turn.cluster, *api::as<api::Pod>(change.before)).key);
    }
    for (auto& [key, controller] : controllers_) {
      if (overtaken.contains(controller->rollout().owner.key) ||
          turn.cluster.find<Rollout>(key.ns, key.name) != &controller->rollout())
        controller.reset();
    }
    if (!goalsChanged) return;
    std::vector<const Rollout*> goals = turn.cluster.all<Rollout>();
    // Manifests are applied as they were read, which decides who gets the last of a quota.
    std::ranges::stable_sort(goals, {}, &Rollout::turn);
    std::unordered_map<api::NamespacedName, std::unique_ptr<Controller>> running;
    for (auto& [key, controller] : std::exchange(controllers_, {})) running[key] = std::move(controller);
    for (const Rollout* goal : goals) controllers_.emplace_back(goal->key(), std::move(running[goal->key()]));
  }

  std::vector<std::pair<api::NamespacedName, std::unique_ptr<Controller>>> controllers_;
};

}  // namespace

std::unique_ptr<actors::Actor> makeActor(const Cluster& /*cluster*/, const actors::Settings& /*settings*/) {
  return std::make_unique<Controllers>();
}

}  // namespace ksched::controllers

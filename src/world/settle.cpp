#include "world/settle.h"

#include <array>
#include <memory>
#include <vector>

#include "actors/autoscalers/autoscalers.h"
#include "actors/controllers/controllers.h"
#include "actors/evacuation/evacuation.h"
#include "actors/knative/knative.h"
#include "actors/kube_scheduler/kube_scheduler.h"
#include "actors/kueue/kueue.h"
#include "actors/record.h"
#include "actors/volcano/volcano.h"
#include "apiserver/api_server.h"
#include "cluster/watch.h"

namespace ksched::world {
namespace {

// After a turn that changes something, all start again from the top. So an actor sees a cluster in which those above
// it rest. Each returns null where the cluster has nothing for it.
constexpr std::array kActors{
    &kueue::makeActor,  //
    &controllers::makeActor, &evacuation::makeActor,  &kube_scheduler::makeActor,
    &volcano::makeActor,     &autoscalers::makeActor, &knative::makeActor,
};

// Each pod of a rollout may take a few. Only actors that undo each other's work need more.
constexpr std::size_t kMostTurns = 2'000'000;

}  // namespace

outcome::Outcome settle(Cluster& cluster, const actors::Settings& settings) {
  outcome::Outcome outcome;
  apiserver::ApiServer server(cluster, outcome.warnings);
  actors::Record record;
  const Watch watch(cluster);
  std::vector<std::pair<std::unique_ptr<actors::Actor>, actors::Turn>> cast;
  for (const auto make : kActors) {
    if (auto actor = make(cluster, settings))
      cast.emplace_back(std::move(actor), actors::Turn{cluster, server, settings, record, watch, watch.position()});
  }
  for (std::size_t next = 0, turns = 0; next < cast.size(); ++turns) {
    if (turns == kMostTurns) {
      server.warn({"Unsettled", "the cluster's programs keep undoing each other's work, so this answer is partial"});
      break;
    }
    auto& [actor, turn] = cast[next];
    const Watch::Position before = watch.position();
    actor->step(turn);
    turn.lastTurnEnded = watch.position();
    turn.first = false;
    next = next > 0 && watch.changedSince(before) ? 0 : next + 1;
  }
  for (auto& [actor, turn] : cast) actor->finish(turn, outcome);
  outcome.pods = record.take();
  return outcome;
}

}  // namespace ksched::world

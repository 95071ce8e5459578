#include <algorithm>
#include <memory>
#include <optional>
#include <unordered_map>
#include <utility>

#include "actors/controllers/controller.h"
#include "actors/controllers/daemon_pods.h"
#include "actors/controllers/rollout.h"
#include "api/node.h"
#include "api/object.h"
#include "api/pod.h"
#include "api/workloads.h"
#include "apiserver/api_server.h"
#include "base/symbol.h"
#include "cluster/ids.h"

namespace ksched::controllers {
namespace {

// Nodes do not affect each other, so all are updated at once: the answer names each where the rollout would stall.
class DaemonSetController final : public Controller {
 public:
  DaemonSetController(std::shared_ptr<const Rollout> goal, apiserver::ApiServer& server)
      : Controller(std::move(goal), server) {
    std::unordered_map<Symbol, OnNode> existing;
    for (const PodId id : rollout().pods(cluster())) {
      const api::Pod& own = cluster().pod(id);
      OnNode& pods = existing[daemonNodeOf(own)];
      (rollout().isCurrent(own) ? pods.current : pods.old) = own.key();
    }
    for (const auto* node : cluster().all<api::Node>()) update(*node, existing[node->metadata.name]);
  }

  void step() override {
    std::erase_if(surged_, [&](const auto& pair) {
      if (isReady(pair.second)) deletePod(pair.first);
      return isReady(pair.second);
    });
  }

  std::int64_t podsToCome() const override { return 0; }

 private:
  struct OnNode {
    std::optional<api::NamespacedName> old;
    std::optional<api::NamespacedName> current;
  };

  bool runsOn(const api::Node& node, bool alreadyThere) const {
    return daemonRunsOn(rollout().blueprint.pod.spec, node, alreadyThere, cluster().release());
  }

  void update(const api::Node& node, OnNode pods) {
    const api::UpdateStrategy& strategy = api::as<api::DaemonSet>(&workload())->spec.updateStrategy;
    if (!runsOn(node, /*alreadyThere=*/true)) {
      for (const auto& own : {pods.old, pods.current}) {
        if (own) deletePod(*own);
      }
      return;
    }
    if (pods.old && strategy.type == api::UpdateType::OnDelete) return;
    const bool replaced = pods.current || runsOn(node, /*alreadyThere=*/false);
    const bool surges = pods.old && replaced && strategy.maxSurge && strategy.maxSurge->value > 0 && isReady(*pods.old);
    if (pods.old && !surges) deletePod(*pods.old);
    if (replaced && !pods.current) pods.current = submitFor(node);
    if (surges) surged_.emplace_back(*pods.old, *pods.current);
  }

  api::NamespacedName submitFor(const api::Node& node) {
    std::string suffix = node.metadata.name.str();
    while (isTaken(keyWith(suffix))) suffix += "-new";
    api::Pod wanted = rollout().blueprint.podNumbered(0, keyWith(suffix).name);
    pinToNode(wanted, node.metadata.name);
    submit(wanted);
    return wanted.key();
  }

  std::vector<std::pair<api::NamespacedName, api::NamespacedName>> surged_;  // the old pod stays until the new is ready
};

}  // namespace

std::unique_ptr<Controller> makeDaemonSetController(std::shared_ptr<const Rollout> rollout,
                                                    apiserver::ApiServer& server) {
  return std::make_unique<DaemonSetController>(std::move(rollout), server);
}

}  // namespace ksched::controllers

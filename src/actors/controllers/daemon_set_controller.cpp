#include <algorithm>
#include <unordered_map>
#include <utility>

#include "actors/controllers/controller.h"
#include "actors/controllers/daemon_pods.h"

namespace ksched::controllers {
namespace {

// Nodes do not affect each other, so all are updated at once: the answer names each where the rollout would stall.
class DaemonSetController final : public Controller {
 public:
  DaemonSetController(Applied given, apiserver::ApiServer& apiServer, Refusals& refusals,
                      const std::vector<const api::Node*>& nodes)
      : Controller(std::move(given), apiServer, refusals) {
    std::unordered_map<Symbol, api::NamespacedName> existing;
    for (const api::NamespacedName key : applied().pods) existing[daemonNodeOf(*pod(key))] = key;
    for (const api::Node* node : nodes) {
      const auto found = existing.find(node->metadata.name);
      if (found != existing.end()) {
        update(*node, found->second);
      } else if (runsOn(*node, /*alreadyThere=*/false)) {
        submitFor(*node);
      }
    }
  }

  void step() override {
    std::erase_if(surged_, [&](const auto& pair) {
      if (isReady(pair.second)) deletePod(pair.first);
      return isReady(pair.second);
    });
  }

  std::int64_t podsToCome() const override { return 0; }

 private:
  bool runsOn(const api::Node& node, bool alreadyThere) const {
    const api::PodSpec& spec = applied().blueprint.pod.spec;
    if (!spec.nodeName.empty() && spec.nodeName != node.metadata.name) return false;
    return api::allowsNode(spec, node.metadata.name, node.labels()) &&
           std::all_of(node.spec.taints.begin(), node.spec.taints.end(), [&](const api::Taint& taint) {
             const bool matters = alreadyThere ? taint.effect == api::TaintEffect::NoExecute : taint.blocksScheduling();
             return !matters || api::tolerates(*spec.tolerations, taint, server().release());
           });
  }

  void update(const api::Node& node, api::NamespacedName old) {
    const api::UpdateStrategy& strategy = api::as<api::DaemonSet>(&workload())->spec.updateStrategy;
    if (!runsOn(node, /*alreadyThere=*/true)) {
      deletePod(old);
    } else if (applied().newTemplate() && strategy.type != api::UpdateType::OnDelete) {
      const bool replaced = runsOn(node, /*alreadyThere=*/false);
      const bool surges = replaced && strategy.maxSurge && strategy.maxSurge->value > 0 && isReady(old);
      if (!surges) deletePod(old);
      if (!replaced) return;
      const api::NamespacedName fresh = submitFor(node);
      if (surges) surged_.emplace_back(old, fresh);
    }
  }

  api::NamespacedName submitFor(const api::Node& node) {
    std::string suffix = node.metadata.name.str();
    while (isTaken(keyWith(suffix))) suffix += "-new";
    api::Pod wanted = applied().blueprint.podNumbered(0, keyWith(suffix).name);
    pinToNode(wanted, node.metadata.name);
    submit(wanted);
    return wanted.key();
  }

  std::vector<std::pair<api::NamespacedName, api::NamespacedName>> surged_;  // the old pod stays until the new is ready
};

}  // namespace

std::unique_ptr<Controller> makeDaemonSetController(Applied applied, apiserver::ApiServer& server, Refusals& refusals,
                                                    const std::vector<const api::Node*>& nodes) {
  return std::make_unique<DaemonSetController>(std::move(applied), server, refusals, nodes);
}

}  // namespace ksched::controllers

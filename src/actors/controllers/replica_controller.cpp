#include <algorithm>
#include <cstdint>
#include <memory>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>

#include "actors/controllers/blueprint.h"
#include "actors/controllers/controller.h"
#include "actors/controllers/rollout.h"
#include "api/count_or_percent.h"
#include "api/object.h"
#include "api/pod.h"
#include "api/well_known.h"
#include "api/workloads.h"
#include "apiserver/api_server.h"
#include "apiserver/defaults.h"
#include "base/symbol.h"
#include "base/text.h"
#include "cluster/edit.h"
#include "cluster/ids.h"

namespace ksched::controllers {
namespace {

class ReplicaController final : public Controller {
 public:
  ReplicaController(std::shared_ptr<const Rollout> goal, apiserver::ApiServer& server)
      : Controller(std::move(goal), server), replicas_(rollout().replicas) {
    for (const PodId id : rollout().pods(cluster())) {
      const api::Pod& own = cluster().pod(id);
      if (!own.terminating()) (rollout().isCurrent(own) ? current_ : old_).push_back(own.key());
    }
    sortFirstToGoLast(old_);
    sortFirstToGoLast(current_);
    while (std::cmp_greater(current_.size(), replicas_)) deleteLast(current_);
    unready_ = current_;

    api::UpdateStrategy strategy;
    if (const auto* deployment = api::as<api::Deployment>(&workload())) {
      const api::ObjectPtr set = replicaSetFor(*deployment, rollout().blueprint);
      if (!cluster().get(set->kind(), set->key())) cluster().apply(Put{set});
      strategy = deployment->spec.strategy;
    } else if (const auto* custom = dynamic_cast<const api::CustomWorkload*>(&workload());
               custom == nullptr || !custom->surges) {
      strategy.type = api::UpdateType::Recreate;
    } else {
      strategy = custom->strategy;
      keepsOld_ = custom->keepsOldPods;
      if (keepsOld_) strategy.maxSurge = api::CountOrPercent{100, true};
    }
    while (strategy.type == api::UpdateType::Recreate && !old_.empty()) deleteLast(old_);
    surge_ = strategy.maxSurge.value_or(apiserver::kDefaultDeploymentShare).of(replicas_, /*roundUp=*/true);
    unavailable_ =
        strategy.maxUnavailable.value_or(apiserver::kDefaultDeploymentShare).of(replicas_, /*roundUp=*/false);
    if (surge_ == 0 && unavailable_ == 0) unavailable_ = 1;
  }

  void step() override {
    scaleUp();
    while (scaleDown()) {
      retryRefused();
      scaleUp();
    }
  }

  std::int64_t podsToCome() const override { return replicas_ - std::ssize(current_); }

 private:
  // A ReplicaSet first gives up pods without a node, then those that cost least to delete, then those with most
  // siblings on their node, then the newest.
  void sortFirstToGoLast(std::vector<api::NamespacedName>& pods) const {
    std::unordered_map<Symbol, int> onNode;
    for (const api::NamespacedName key : pods) ++onNode[pod(key)->spec.nodeName];
    const auto rank = [&](api::NamespacedName key) {
      const std::int64_t cost =
          parseInteger(pod(key)->metadata.annotations->get(api::kDeletionCostAnnotation).text()).value_or(0);
      return std::tuple(!isReady(key), -static_cast<double>(cost), onNode[pod(key)->spec.nodeName]);
    };
    std::ranges::stable_sort(pods, {}, rank);
  }

  void deleteLast(std::vector<api::NamespacedName>& pods) {
    deletePod(pods.back());
    pods.pop_back();
  }

  void scaleUp() {
    while (podsToCome() > 0 && std::ssize(old_) + std::ssize(current_) < replicas_ + surge_) {
      while (isTaken(keyWith(concat(nextNumber_)))) ++nextNumber_;
      current_.push_back(keyWith(concat(nextNumber_)));
      unready_.push_back(current_.back());
      submit(rollout().blueprint.podNumbered(nextNumber_, current_.back().name));
      ++nextNumber_;
    }
  }

  // Old pods go while they and the ready new ones exceed the least that must be available.
  bool scaleDown() {
    if (old_.empty()) return false;
    const auto ready = [&](api::NamespacedName key) { return isReady(key); };
    std::erase_if(unready_, ready);
    if (keepsOld_ && !unready_.empty()) return false;
    const std::int64_t spare =
        std::ssize(old_) + std::ssize(current_) - std::ssize(unready_) - (replicas_ - unavailable_);
    if (spare <= 0) return false;
    // A pod that is ready stays so until another actor takes it away, which makes this controller anew.
    const auto firstUnready =
        std::stable_partition(old_.begin() + std::min(readyOld_, std::ssize(old_)), old_.end(), ready);
    readyOld_ = firstUnready - old_.begin();
    for (std::int64_t i = 0; i < spare && !old_.empty(); ++i) deleteLast(old_);
    return true;
  }

  std::int64_t replicas_;
  std::vector<api::NamespacedName> old_;
  std::vector<api::NamespacedName> current_;  // refused ones too
  std::vector<api::NamespacedName> unready_;  // those of them that were not bound when last seen
  std::ptrdiff_t readyOld_ = 0;               // so many at the front of old_ are known to be ready
  bool keepsOld_ = false;
  std::int64_t surge_ = 0;
  std::int64_t unavailable_ = 0;
  std::int64_t nextNumber_ = 0;
};

}  // namespace

std::unique_ptr<Controller> makeReplicaController(std::shared_ptr<const Rollout> rollout,
                                                  apiserver::ApiServer& server) {
  return std::make_unique<ReplicaController>(std::move(rollout), server);
}

}  // namespace ksched::controllers

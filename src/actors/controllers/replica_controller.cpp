#include <algorithm>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "actors/controllers/controller.h"
#include "apiserver/defaults.h"

namespace ksched::controllers {
namespace {

std::int64_t shareOf(std::optional<api::CountOrPercent> given, std::int64_t total, bool roundUp) {
  const api::CountOrPercent amount = given.value_or(apiserver::kDefaultDeploymentShare);
  return amount.percent ? (total * amount.value + (roundUp ? 99 : 0)) / 100 : amount.value;
}

class ReplicaController final : public Controller {
 public:
  ReplicaController(Applied given, apiserver::ApiServer& apiServer, Refusals& refusals)
      : Controller(std::move(given), apiServer, refusals) {
    const auto* deployment = api::as<api::Deployment>(&workload());
    std::vector<api::NamespacedName>& pods = applied().newTemplate() ? old_ : current_;
    for (const api::NamespacedName key : applied().pods) {
      if (!pod(key)->terminating()) pods.push_back(key);
    }
    sortFirstToGoLast(pods);
    while (std::cmp_greater(current_.size(), applied().replicas)) deleteLast(current_);
    unready_ = current_;
    if (deployment == nullptr) return;

    const api::ObjectPtr set = replicaSetFor(*deployment, applied().blueprint);
    if (server().store.find<api::ReplicaSet>(set->key()) == nullptr) server().store.put(set);
    const api::UpdateStrategy& strategy = deployment->spec.strategy;
    while (strategy.type == api::UpdateType::Recreate && !old_.empty()) deleteLast(old_);
    surge_ = shareOf(strategy.maxSurge, applied().replicas, /*roundUp=*/true);
    unavailable_ = shareOf(strategy.maxUnavailable, applied().replicas, /*roundUp=*/false);
    if (surge_ == 0 && unavailable_ == 0) unavailable_ = 1;
  }

  void step() override {
    std::erase_if(old_, [&](api::NamespacedName key) { return pod(key) == nullptr; });
    scaleUp();
    while (scaleDown()) {
      for (const api::NamespacedName key : unready_) retry(key);
      scaleUp();
    }
  }

  std::int64_t podsToCome() const override { return applied().replicas - std::ssize(current_); }

 private:
  // A ReplicaSet first gives up pods without a node, then those with most siblings on theirs, then the newest.
  void sortFirstToGoLast(std::vector<api::NamespacedName>& pods) const {
    std::unordered_map<Symbol, int> onNode;
    for (const api::NamespacedName key : pods) ++onNode[pod(key)->spec.nodeName];
    const auto rank = [&](api::NamespacedName key) {
      return std::tuple(!isReady(key), onNode[pod(key)->spec.nodeName]);
    };
    std::stable_sort(pods.begin(), pods.end(), [&](auto a, auto b) { return rank(a) < rank(b); });
  }

  void deleteLast(std::vector<api::NamespacedName>& pods) {
    deletePod(pods.back());
    pods.pop_back();
  }

  void scaleUp() {
    while (podsToCome() > 0 && std::ssize(old_) + std::ssize(current_) < applied().replicas + surge_) {
      while (isTaken(keyWith(concat(nextNumber_)))) ++nextNumber_;
      current_.push_back(keyWith(concat(nextNumber_)));
      unready_.push_back(current_.back());
      submit(applied().blueprint.podNumbered(nextNumber_, current_.back().name));
      ++nextNumber_;
    }
  }

  // Old pods go while they and the ready new ones exceed the least that must be available.
  bool scaleDown() {
    if (old_.empty()) return false;
    const auto ready = [&](api::NamespacedName key) { return isReady(key); };
    std::erase_if(unready_, ready);
    const std::int64_t spare =
        std::ssize(old_) + std::ssize(current_) - std::ssize(unready_) - (applied().replicas - unavailable_);
    if (spare <= 0) return false;
    std::stable_partition(old_.begin(), old_.end(), ready);
    for (std::int64_t i = 0; i < spare && !old_.empty(); ++i) deleteLast(old_);
    return true;
  }

  std::vector<api::NamespacedName> old_;
  std::vector<api::NamespacedName> current_;  // refused ones too
  std::vector<api::NamespacedName> unready_;  // those of them that were not bound when last seen
  std::int64_t surge_ = 0;
  std::int64_t unavailable_ = 0;
  std::int64_t nextNumber_ = 0;
};

}  // namespace

std::unique_ptr<Controller> makeReplicaController(Applied applied, apiserver::ApiServer& server, Refusals& refusals) {
  return std::make_unique<ReplicaController>(std::move(applied), server, refusals);
}

}  // namespace ksched::controllers

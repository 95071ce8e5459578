#include "apiserver/budgets.h"

#include "base/maps.h"
#include "cluster/pod_selectors.h"

namespace ksched::apiserver {
namespace {

class BudgetCounts final : public Index {
 public:
  struct Counts {
    std::int64_t pods = 0;
    std::int64_t bound = 0;
  };
  using ByBudget = std::unordered_map<api::NamespacedName, Counts>;

  explicit BudgetCounts(const Cluster& cluster) : cluster_(cluster) {}

  void update(const Delta& change) override {
    if (change.is<api::PodDisruptionBudget>()) counted_ = false;
    if (!counted_ || !change.pod) return;
    count(change.before.get(), -1, now_);
    count(change.after.get(), 1, now_);
  }

  // Now, and when the cluster was made.
  std::pair<Counts, Counts> of(api::NamespacedName budget) const {
    if (!std::exchange(counted_, true)) {
      now_ = initial_ = {};
      for (const api::ObjectPtr& object : cluster_.initialObjects()) count(object.get(), 1, initial_);
      for (std::size_t slot = 0; slot < cluster_.podSlots(); ++slot) count(cluster_.podPtr(PodId(slot)).get(), 1, now_);
    }
    return {entryOrEmpty(now_, budget), entryOrEmpty(initial_, budget)};
  }

 private:
  void count(const api::Object* object, int sign, ByBudget& counts) const {
    const auto* pod = api::as<api::Pod>(object);
    if (pod == nullptr || pod->ended() || pod->terminating()) return;
    for (const api::PodDisruptionBudget* budget : cluster_.index<PodSelectors>().budgets(*pod)) {
      counts[budget->key()].pods += sign;
      if (pod->hasNode()) counts[budget->key()].bound += sign;
    }
  }

  const Cluster& cluster_;
  mutable bool counted_ = false;
  mutable ByBudget now_;
  mutable ByBudget initial_;
};

}  // namespace

// As updatePdbStatus in Kubernetes' pkg/controller/disruption/disruption.go.
std::int64_t disruptionsAllowed(const Cluster& cluster, const api::PodDisruptionBudget& budget) {
  const auto [now, initial] = cluster.index<BudgetCounts>().of(budget.key());
  const auto desired = [&budget](std::int64_t pods) {
    if (budget.spec.maxUnavailable) return pods - budget.spec.maxUnavailable->of(pods, /*roundUp=*/true);
    return budget.spec.minAvailable.value_or(api::CountOrPercent()).of(pods, /*roundUp=*/true);
  };
  if (!budget.stored) return now.bound - desired(now.pods);
  const api::PodDisruptionBudget::Status& status = budget.status;
  const std::int64_t slack = status.disruptionsAllowed > 0 ? status.disruptionsAllowed
                                                           : std::min(status.currentHealthy - status.desiredHealthy, 0);
  return slack + (now.bound - initial.bound) - (desired(now.pods) - desired(initial.pods));
}

// As Create in Kubernetes' pkg/registry/core/pod/storage/eviction.go.
const api::PodDisruptionBudget* Evictions::request(const api::Pod& pod) {
  if (pod.terminating() || (pod.stored && pod.status.phase == api::PodPhase::Pending)) return nullptr;
  const std::vector<const api::PodDisruptionBudget*> budgets = cluster_.index<PodSelectors>().budgets(pod);
  if (budgets.empty()) return nullptr;
  // The API refuses every eviction of a pod that two budgets cover.
  if (budgets.size() > 1) return budgets[0];
  const auto [left, isNew] = left_.try_emplace(budgets[0]->key());
  if (isNew) left->second = disruptionsAllowed(cluster_, *budgets[0]);
  return left->second-- > 0 ? nullptr : budgets[0];
}

}  // namespace ksched::apiserver

#include <cstdint>
#include <memory>
#include <set>
#include <string_view>
#include <utility>

#include "actors/controllers/controller.h"
#include "actors/controllers/revision.h"
#include "actors/controllers/rollout.h"
#include "api/object.h"
#include "api/pod.h"
#include "api/workloads.h"
#include "apiserver/api_server.h"
#include "base/text.h"
#include "cluster/ids.h"

namespace ksched::controllers {
namespace {

class StatefulSetController final : public Controller {
 public:
  StatefulSetController(std::shared_ptr<const Rollout> goal, apiserver::ApiServer& server)
      : Controller(std::move(goal), server),
        spec_(api::as<api::StatefulSet>(&workload())->spec),
        ordered_(spec_.podManagementPolicy != api::PodManagement::Parallel),
        next_(spec_.firstOrdinal),
        end_(next_ + rollout().replicas) {
    const api::UpdateType type = spec_.updateStrategy.type;
    for (const PodId id : rollout().pods(cluster())) {
      const std::shared_ptr<const api::Pod> own = cluster().podPtr(id);
      const std::int64_t ordinal = ordinalOf(*own);
      const bool outdated = !rollout().isCurrent(*own) && type != api::UpdateType::OnDelete && !isSpared(ordinal);
      if (ordinal < next_ || ordinal >= end_) {
        condemned_.push_back(own->key());
      } else if (own->terminating() || (outdated && type == api::UpdateType::Recreate)) {
        // No kubelet confirms the end of a pod on a node that is down.
        if (!isOnDownNode(*own)) deletePod(own->key());
      } else if (outdated) {
        outdated_.insert(ordinal);
      }
    }
  }

  // As the real one: first the missing pods, then those too many, then the update from the highest ordinal down.
  void step() override {
    for (; next_ < end_; ++next_) {
      if (needsPod(next_)) submitOrdinal(next_);
      if (ordered_ && !isReady(keyOf(next_))) return;
    }
    for (const api::NamespacedName key : std::exchange(condemned_, {})) deletePod(key);
    if (outdated_.empty()) return;
    const std::int64_t ordinal = *outdated_.rbegin();
    for (; firstReady_ > ordinal + 1; --firstReady_) {
      if (!isReady(keyOf(firstReady_ - 1))) return;
    }
    outdated_.erase(ordinal);
    deletePod(keyOf(ordinal));
    submitOrdinal(ordinal);
  }

  std::int64_t podsToCome() const override {
    std::int64_t count = std::ssize(outdated_);
    for (std::int64_t ordinal = next_; ordinal < end_; ++ordinal) count += needsPod(ordinal) ? 1 : 0;
    return count;
  }

 private:
  api::NamespacedName keyOf(std::int64_t ordinal) const { return keyWith(concat(ordinal)); }

  // Below the partition a pod keeps the earlier template, even one that is made anew.
  bool isSpared(std::int64_t ordinal) const { return ordinal - spec_.firstOrdinal < spec_.updateStrategy.partition; }

  bool needsPod(std::int64_t ordinal) const {
    const api::Pod* existing = pod(keyOf(ordinal));
    return !asked_.contains(ordinal) && (existing == nullptr || existing->ended());
  }

  void submitOrdinal(std::int64_t ordinal) {
    asked_.insert(ordinal);
    const Blueprint& blueprint = isSpared(ordinal) && rollout().earlier ? *rollout().earlier : rollout().blueprint;
    submit(blueprint.podNumbered(ordinal, keyOf(ordinal).name));
  }

  const api::StatefulSet::Spec& spec_;
  bool ordered_;
  std::int64_t next_;
  std::int64_t end_;
  std::int64_t firstReady_ = end_;  // this ordinal and all above it are up to date and ready
  std::set<std::int64_t> asked_;
  std::set<std::int64_t> outdated_;
  std::vector<api::NamespacedName> condemned_;
};

}  // namespace

std::unique_ptr<Controller> makeStatefulSetController(std::shared_ptr<const Rollout> rollout,
                                                      apiserver::ApiServer& server) {
  return std::make_unique<StatefulSetController>(std::move(rollout), server);
}

}  // namespace ksched::controllers

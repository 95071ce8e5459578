#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "actors/controllers/blueprint.h"
#include "actors/controllers/revision.h"
#include "api/object.h"
#include "api/pod.h"
#include "apiserver/api_server.h"
#include "cluster/cluster.h"
#include "cluster/ids.h"
#include "cluster/owner.h"

namespace ksched::controllers {

// As many as Kubernetes supports in one cluster.
constexpr std::int64_t kMostNewPods = 150'000;

// Not in the API: the goal of a workload that a change has touched. No controller acts on any other workload.
struct Rollout : api::ObjectOf<Rollout> {
  static constexpr api::Kind kKind{"internal.kschedctl/v1", "Rollout", "", true};

  api::ObjectPtr workload;
  Owner owner;
  std::size_t turn = 0;  // among those that start together
  std::string stem;      // of its pods' names
  std::int64_t replicas = 0;
  Blueprint blueprint;
  std::optional<Blueprint> earlier;  // of the stored workload, if the template changes
  bool rolls = false;                // pods of another revision are replaced
  bool isFurtherRole = false;        // of a custom workload, whose first role sees to the pods that exist

  bool isCurrent(const api::Pod& pod) const { return !rolls || revisionLabelOf(pod) == revisionLabelOf(blueprint.pod); }
  bool covers(const Cluster& cluster, const api::Pod& pod) const;
  // Those that have not ended, oldest first.
  std::vector<PodId> pods(const Cluster& cluster) const;
};

// Which end of a HorizontalPodAutoscaler's range is tried.
enum class HpaAim : std::uint8_t { Min, Max };
constexpr std::array<std::string_view, 2> namesOf(HpaAim) { return {"min", "max"}; }

struct RolloutOptions {
  HpaAim hpa = HpaAim::Min;
  bool resumes = false;  // it goes on with a rollout that is under way, even if nothing has changed
  bool assumesNewTemplate = false;
};

// What follows when `workload` takes the place of `before`, which may be null or the same. Nothing, if the two agree.
// A custom workload has one for each role.
std::vector<Rollout> rolloutsOf(const Cluster& cluster, const api::ObjectPtr& workload, const api::Object* before,
                                RolloutOptions options = {});

// Null unless a change has touched the workload.
const Rollout* rolloutOf(const Cluster& cluster, const Owner& owner);
inline bool isRollingOut(const Cluster& cluster, const Owner& owner) {
  return cluster.has(Rollout::kKind) && rolloutOf(cluster, owner) != nullptr;
}

// Sets the stored workload going, unless a change has done so already.
void resume(Cluster& cluster, const api::ObjectPtr& workload);
// The pods that admission has refused the owner.
std::vector<const apiserver::Refusal*> refusalsOf(const Cluster& cluster, const Owner& owner);

}  // namespace ksched::controllers

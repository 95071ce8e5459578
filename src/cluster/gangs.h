#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <set>
#include <unordered_map>
#include <vector>

#include "api/gang_membership.h"
#include "api/gang_settings.h"
#include "cluster/cluster.h"

namespace ksched {

// What a gang plugin remembers about a gang between cycles, under the gang's key. Not in the API.
struct GangMemory : api::ObjectOf<GangMemory> {
  static constexpr api::Kind kKind{"internal.kschedctl/v1", "GangMemory", "", true};

  std::optional<Time> lastFailure;
  bool waitersRejected = false;  // by that failure, and none has come since
  std::optional<Time> backoffUntil;
  std::optional<Time> resourcesCoveredUntil;
  std::optional<Time> permitDeadline;
};

struct Gang {
  api::Dialect dialect{};
  api::NamespacedName key;
  const api::Object* object = nullptr;  // the PodGroup of its dialect and name
  const GangMemory* memory = nullptr;

  std::set<PodId> members;  // those that have not ended
  std::set<PodId> waiting;  // of the members: held at Permit
  std::int32_t bound = 0;
  std::int32_t gated = 0;  // by spec.schedulingGates
  std::set<PodId> ended;
  std::unordered_map<Symbol, std::int32_t> pendingByScheduler;

  std::int32_t size() const { return static_cast<std::int32_t>(members.size()); }
  std::int32_t assigned() const { return bound + static_cast<std::int32_t>(waiting.size()); }
  // Whether any pod or PodGroup has its name.
  bool exists() const { return object != nullptr || !members.empty(); }
};

// The gangs of every dialect, whichever of them the scheduler reads.
class Gangs final : public Index {
 public:
  explicit Gangs(const Cluster& cluster);
  void update(const Delta& change) override;

  // Null unless it exists.
  const Gang* find(api::Dialect dialect, api::NamespacedName key) const;
  const Gang* of(const api::Pod& pod, api::Dialect dialect) const;
  // In the order of their keys. Those whose pods have all ended are left out, unless they have a PodGroup.
  std::vector<const Gang*> all(api::Dialect dialect) const;
  // The scheduler-plugins gangs of one name in every namespace, also those whose pods have all ended.
  const std::vector<const Gang*>& namesakes(Symbol name) const;

  // A Koordinator gang's settings and the object that gives them. Null if the gang is uninitialized.
  struct Declaration {
    api::GangSettings settings;
    const api::Object* source = nullptr;
  };
  const Declaration* declaration(const Gang& gang) const;
  // The Koordinator gangs whose group has this ID.
  const std::vector<const Gang*>& declaring(Symbol groupId) const;

 private:
  using ByName = std::unordered_map<Symbol, std::vector<const Gang*>>;

  Gang& slot(api::Dialect dialect, api::NamespacedName key);
  void count(const api::Pod& pod, PodId id, int delta);
  void attach(const api::Object& named, const api::Object* current);
  void readDeclarations() const;

  const Cluster& cluster_;
  std::array<std::unordered_map<api::NamespacedName, Gang>, api::kDialects.size()> gangs_;
  ByName namesakes_;

  // They keep their source alive, because a bind replaces a pod without changing what it declares.
  mutable std::unordered_map<const Gang*, std::pair<Declaration, api::ObjectPtr>> declarations_;
  mutable ByName declaring_;
  mutable bool declarationsStale_ = true;
};

inline const Gang* gangOf(const Cluster& cluster, const api::Pod& pod, api::Dialect dialect) {
  return api::gangName(pod, dialect).empty() ? nullptr : cluster.index<Gangs>().of(pod, dialect);
}

// The members that have no node, oldest first.
std::vector<PodId> pendingMembers(const Cluster& cluster, const Gang& gang);

// The policy of a gang of the Workload API or a native PodGroup. Null if the object that holds it is missing.
const api::GroupPolicy* groupPolicy(const Cluster& cluster, const Gang& gang);

// The fewest members that may start. Unset if nothing declares it, or the policy is `basic`.
std::optional<std::int32_t> minimumOf(const Cluster& cluster, const Gang& gang);

// Whether a program other than kube-scheduler, which we model and the cluster has, enforces such gangs.
bool isAnotherActors(const Cluster& cluster, api::Dialect dialect);

}  // namespace ksched

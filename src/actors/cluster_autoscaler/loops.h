#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "actors/cluster_autoscaler/expanders.h"
#include "actors/cluster_autoscaler/flags.h"
#include "actors/cluster_autoscaler/groups.h"
#include "actors/cluster_autoscaler/simulator.h"
#include "actors/cluster_autoscaler/templates.h"
#include "actors/scale_up/plan.h"
#include "api/node_groups.h"
#include "base/id_set.h"
#include "base/maps.h"
#include "base/symbol.h"
#include "cluster/cluster.h"
#include "cluster/ids.h"
#include "outcome/scale_up.h"

// The autoscaler's loop, run until no group grows. After core/static_autoscaler.go and core/scaleup/orchestrator.
namespace ksched::cluster_autoscaler {

struct GroupState {
  Group group;
  std::optional<Template> made;
  std::int64_t target = 0;
  std::int64_t ready = 0;
  std::int64_t unready = 0;
  std::vector<NodeId> starting;
  api::GroupActivity activity = api::GroupActivity::NoActivity;
  std::int64_t added = 0;   // by these loops
  IdSet<PodId> neverTakes;  // so that later loops need not ask again

  std::int64_t upcoming() const {
    constexpr std::int64_t kMostUpcoming = 15'000;  // three times the largest cluster that Kubernetes supports
    return activity == api::GroupActivity::InProgress
               ? std::clamp<std::int64_t>(target - ready - unready, 0, kMostUpcoming)
               : 0;
  }
  std::int64_t room() const { return std::max<std::int64_t>(group.stated.spec.maxSize - target, 0); }
};

inline constexpr std::string_view kNotReadyForScaleUp = "not ready for scale-up";
inline constexpr std::string_view kInBackoff = "in backoff after failed scale-up";
inline constexpr std::string_view kAtMaximum = "max node group size reached";

class Loops {
 public:
  // The cluster is left as it was.
  Loops(Cluster& cluster, const Flags& flags, std::vector<PodId> pods, scale_up::Plan& out);

  const std::vector<GroupState>& groups() const { return groups_; }
  bool cameToRest() const { return cameToRest_; }
  // Why the last loop left the group out for every pod; empty if it did not.
  const std::string& whySkipped(const GroupState& state) const { return entryOrEmpty(skipped_, state.group.name()); }

 private:
  struct Candidate {
    GroupState* state = nullptr;
    std::vector<const PodSet*> sets;
  };

  bool areTooMany(std::int64_t unready, std::int64_t of) const;
  // Says whether a group grew.
  bool runOnce(bool first);
  void addUpcoming();
  std::vector<PodId> podsToHelp(bool first);
  void answerWaiting(PodId pod, NodeId node, bool first);
  std::vector<Candidate> candidatesFor(const std::vector<PodSet>& sets);
  // Fills in the answers that have no candidate.
  void wordRefusals(const std::vector<PodSet>& sets, std::vector<outcome::ScaleUp>& answers);
  std::string reasonToSkip(const GroupState& state) const;
  // How many more such nodes the cluster's totals allow, and the resources that allow none.
  std::pair<std::int64_t, std::vector<std::string>> quotaFor(const Template& made) const;
  std::vector<GroupState*> withSimilar(const Candidate& chosen, const std::vector<Candidate>& all) const;
  std::int64_t roomInCluster() const;
  bool grow(const std::vector<Candidate>& candidates, bool first);

  Cluster& cluster_;
  const Flags& flags_;
  std::vector<PodId> pods_;
  scale_up::Plan& out_;
  Simulator simulator_;
  std::vector<GroupState> groups_;
  std::int64_t readyNodes_ = 0;
  bool cameToRest_ = true;

  // Of the loop under way.
  std::vector<NodeId> nodes_;  // those that exist by name, then the upcoming ones
  std::unordered_map<NodeId, Symbol> upcoming_;
  std::unordered_map<Symbol, std::string> skipped_;

  std::unordered_set<PodId> waitedAtFirst_;
  std::unordered_map<PodId, outcome::ScaleUp> triggers_;
};

}  // namespace ksched::cluster_autoscaler

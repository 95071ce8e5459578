#include "analysis/gangs/gang_proposals.h"

#include <algorithm>
#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "analysis/causes/survey.h"
#include "analysis/fixes/carry_out.h"
#include "analysis/fixes/node_proposals.h"
#include "analysis/fixes/pod_proposals.h"
#include "analysis/fixes/scale_down.h"
#include "api/gang_membership.h"
#include "api/pod.h"
#include "api/well_known.h"
#include "base/phrases.h"
#include "cluster/gangs.h"
#include "cluster/ids.h"
#include "cluster/owner.h"
#include "evidence/change.h"
#include "evidence/wording.h"
#include "plugins/resources/requests.h"

namespace ksched::analysis {
namespace {

// Beyond these, a fix would be a page of commands.
constexpr std::size_t kMostRepeatedSteps = 8;
constexpr std::size_t kMostNodesAskedToRepeat = 64;

class RoomProposer {
 public:
  RoomProposer(const scheduler::Scheduler& plain, Cluster& cluster, const Gang& gang, std::int32_t needed)
      : plain_(plain), cluster_(cluster), gang_(gang), needed_(needed) {}

  RoomWanted propose(const GangRoom* known, Proposals& out) {
    Proposals patches;
    RoomWanted wanted;
    {
      const Transaction filled(cluster_);
      GangRoom room = known != nullptr ? *known : GangRoom(plain_, cluster_, gang_);
      if (known != nullptr) {
        room.placeAgain();
      } else {
        room.fill();
      }
      wanted.room = room.total();
      wanted.shortPartner = room.shortPartner();
      if (wanted.room >= needed_ || room.shortest() == nullptr) return wanted;
      const PodId leftOut = room.shortest()->leftOut[0];
      scheduler::Attempt attempt = attemptAlone(plain_, cluster_, leftOut, outcome::Detail::Brief);
      borrowFromOnePod(room, leftOut, attempt, patches, out);
      sortOutNodes(Survey(plain_, cluster_, leftOut, attempt, {}));
      if (!crowded_.empty()) lowerRequests(room, *attempt.decision.cycle, patches);
      for (auto& [action, steps] : steps_) repeatOverNodes(room, steps, out);
      scaleDown(room, leftOut, out);
      addNodes(room, out);
    }
    for (Proposal& patch : patches) widen(std::move(patch), out);
    return wanted;
  }

 private:
  // Of what would help one member alone: its patches, to be widened, and what helps the gang as it stands.
  void borrowFromOnePod(const GangRoom& room, PodId pod, scheduler::Attempt& attempt, Proposals& patches,
                        Proposals& out) {
    const std::int32_t shortfall = needed_ - room.total();
    const bool refusedAsAWhole = !attempt.decision.cycle || attempt.decision.failure.preFilter.rejected();
    for (Proposal& one : proposalsFor(plain_, cluster_, pod, attempt)) {
      const bool forOneMore = shortfall == 1 && one.obstaclesLeft == 0 && one.action == Action::Move;
      if (one.first<EditTemplate>() != nullptr) {
        if (one.action != Action::AskForLess) patches.push_back(std::move(one));
      } else if (const auto* nodes = one.first<AddNodes>()) {
        if (!newNodes_) newNodes_ = *nodes;
      } else if (forOneMore || refusedAsAWhole) {
        out.push_back(std::move(one));
      }
    }
  }

  // Fills `steps_` and `crowded_`.
  void sortOutNodes(const Survey& survey) {
    std::size_t asked = 0;
    for (const Survey::Node& node : survey.nodes()) {
      if (node.lacksOnlyRoom()) crowded_.push_back(node.id);
      if (node.obstacles.size() > 1) continue;
      if (node.obstacles[0].cause->topic != Topic::Cordon && ++asked > kMostNodesAskedToRepeat) continue;
      Proposals here;
      node.obstacles[0].cause->propose(node.obstacles[0], here);
      for (Proposal& one : here) {
        Proposals& steps = steps_[one.action];
        if (one.first<EditTemplate>() != nullptr || one.action == Action::Move ||
            (!steps.empty() && steps.back().node == node.id))
          continue;
        one.node = node.id;
        steps.push_back(std::move(one));
      }
    }
  }

  void lowerRequests(const GangRoom& room, const Cycle& cycle, Proposals& patches) const {
    const PodId pod = cycle.podId;
    std::vector<Symbol> resources{api::kCpu, api::kMemory};
    for (const auto& [name, amount] : cluster_.footprint(pod).requests.scalars) resources.push_back(name);
    for (const Symbol resource : resources) {
      const std::int64_t most = shareForAll(room, pod, resource);
      if (most > 0 && most < cluster_.footprint(pod).requests.get(resource)) {
        plugins::proposeLowerRequest(cycle, resource, most, patches);
      }
    }
  }

  // The most that each member like `pod` can ask for, if the crowded nodes are to take the missing ones too.
  std::int64_t shareForAll(const GangRoom& room, PodId pod, Symbol resource) const {
    const std::int64_t asked = cluster_.footprint(pod).requests.get(resource);
    std::int64_t members = needed_ - room.total();
    std::vector<std::int64_t> free;
    for (const NodeId node : crowded_) {
      std::int64_t& left = free.emplace_back(cluster_.unrequested(node, resource));
      const auto placed = room.placed().find(node);
      if (placed == room.placed().end()) continue;
      for (const PodId member : placed->second) {
        if (!api::interchangeable(cluster_.pod(member), cluster_.pod(pod))) continue;
        left = wrappingAdd(left, asked);
        ++members;
      }
    }
    return largestShare(free, members, asked);
  }

  // Takes steps, each on another node, for as long as members are missing. Those that gain none are dropped.
  void repeatOverNodes(GangRoom room, const Proposals& steps, Proposals& out) {
    if (steps.empty()) return;
    const bool uncordons = steps[0].action == Action::Uncordon;
    const Transaction trial(cluster_);
    std::vector<const Proposal*> taken;
    for (std::size_t i = 0; i < steps.size() && room.total() < needed_ && (uncordons || i < kMostRepeatedSteps); ++i) {
      const std::int32_t before = room.total();
      if (preview(cluster_, steps[i].changes) && room.fill(needed_) > before) taken.push_back(&steps[i]);
    }
    if (taken.empty()) return;

    Proposal all = *taken[0];
    std::vector<NodeId> nodes{all.node};
    for (const Proposal* step : std::span(taken).subspan(1)) {
      nodes.push_back(step->node);
      all.changes.insert(all.changes.end(), step->changes.begin(), step->changes.end());
      all.unwise = all.unwise || step->unwise;
      if (all.caution.empty()) all.caution = step->caution;
    }
    if (taken.size() > 1) {
      all.summary = uncordons
                        ? concat("Uncordon ", taken.size(), " of the ", counted(steps.size(), "cordoned node"),
                                 " that could take a member (", nodeNames(cluster_, nodes), ')')
                        : concat(all.summary, ", and likewise on ", nodeNames(cluster_, std::span(nodes).subspan(1)));
    }
    all.obstaclesLeft = room.total() < needed_ ? 1 : 0;
    out.push_back(std::move(all));
  }

  void scaleDown(GangRoom room, PodId pod, Proposals& out) {
    std::vector<PodId> replicas;
    bool enough = false;
    {
      const Transaction trial(cluster_);
      for (std::size_t i = 0; i < crowded_.size() && !enough && replicas.size() < kMostRepeatedSteps;) {
        const std::vector<PodId> inTheWay = replicasInTheWay(cluster_, pod, crowded_[i]);
        for (const PodId replica : inTheWay) cluster_.apply(removed(cluster_.pod(replica)));
        const std::int32_t before = room.total();
        if (inTheWay.empty() || room.fill(needed_) == before) {
          ++i;
          continue;
        }
        replicas.insert(replicas.end(), inTheWay.begin(), inTheWay.end());
        enough = room.total() >= needed_;
      }
    }
    if (enough) out.push_back(scalingDown(cluster_, replicas));
  }

  void addNodes(GangRoom room, Proposals& out) {
    if (!newNodes_) return;
    const std::int32_t missing = needed_ - room.total();
    std::int32_t gained = 0;
    {
      const std::int32_t before = room.total();
      const Transaction trial(cluster_);
      preview(cluster_, {*newNodes_});
      gained = room.fill(needed_) - before;
    }
    if (gained <= 0) return;
    newNodes_->count = (missing + gained - 1) / gained;
    out.push_back(addingNodes(*newNodes_));
  }

  // An edit goes to the workload, and so to every member that it makes. Members without an owner are changed together
  // too.
  void widen(Proposal patch, Proposals& out) const {
    auto& edit = std::get<EditTemplate>(patch.changes[0]);
    for (const PodId id :
         edit.pod->metadata.controller() == nullptr ? pendingMembers(cluster_, gang_) : std::vector<PodId>()) {
      const api::Pod& sibling = cluster_.pod(id);
      if (sibling.key() != edit.pod->key() && sibling.metadata.controller() == nullptr &&
          api::interchangeable(sibling, *edit.pod))
        edit.fellows.push_back(sibling.key());
    }
    // Smaller members change what the job computes, which is more than a smaller replica does.
    if (patch.action == Action::AskForLess) patch.size = 0.9;
    patch.node = {};
    out.push_back(std::move(patch));
  }

  const scheduler::Scheduler& plain_;
  Cluster& cluster_;
  const Gang& gang_;
  const std::int32_t needed_;
  std::map<Action, Proposals> steps_;  // by action; one for each node, nearest first
  std::vector<NodeId> crowded_;        // where only room is lacking
  std::optional<AddNodes> newNodes_;   // one that would take a member
};

}  // namespace

RoomWanted proposeRoom(const scheduler::Scheduler& plain, Cluster& cluster, const Gang& gang, std::int32_t needed,
                       const GangRoom* known, Proposals& out) {
  return RoomProposer(plain, cluster, gang, needed).propose(known, out);
}

}  // namespace ksched::analysis

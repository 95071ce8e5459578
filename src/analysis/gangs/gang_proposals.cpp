#include "analysis/gangs/gang_proposals.h"

#include <algorithm>
#include <map>
#include <span>
#include <string_view>
#include <utility>
#include <variant>

#include "analysis/causes/survey.h"
#include "analysis/fixes/pod_proposals.h"
#include "analysis/fixes/scale_down.h"
#include "api/well_known.h"
#include "base/phrases.h"
#include "cluster/owner.h"
#include "evidence/actions.h"
#include "evidence/wording.h"
#include "plugins/resources/requests.h"

namespace ksched::analysis {
namespace {

// Beyond these, a fix would be a page of commands.
constexpr std::size_t kMostRepeatedSteps = 8;
constexpr std::size_t kMostNodesAskedToRepeat = 64;

// Gives `sibling` the change that a proposal makes to another pod of its role.
Put changedAlike(const api::Pod& sibling, const api::PodSpec& before, const api::PodSpec& after) {
  return edited(sibling, [&](api::Pod& copy) {
    const auto follow = [&](auto... fields) {
      ((copy.spec.*fields = before.*fields == after.*fields ? copy.spec.*fields : after.*fields), ...);
    };
    using Spec = api::PodSpec;
    follow(&Spec::containers, &Spec::initContainers, &Spec::resources, &Spec::nodeSelector, &Spec::affinity,
           &Spec::tolerations, &Spec::topologySpreadConstraints, &Spec::hostNetwork, &Spec::priority,
           &Spec::priorityClassName, &Spec::preemptionPolicy);
  });
}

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
      wanted.firstLeftOut = room.shortest()->leftOut[0];
      scheduler::Attempt attempt = attemptAlone(plain_, cluster_, wanted.firstLeftOut, outcome::Detail::Brief);
      borrowFromOnePod(room, wanted.firstLeftOut, attempt, patches, out);
      sortOutNodes(Survey(plain_, cluster_, wanted.firstLeftOut, attempt, {}));
      if (!crowded_.empty()) lowerRequests(room, *attempt.decision.cycle, patches);
      for (auto& [action, steps] : steps_) repeatOverNodes(room, steps, out);
      scaleDown(room, wanted.firstLeftOut, out);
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
      const bool forOneMore = shortfall == 1 && one.obstaclesLeft == 0 && !one.displaced.empty();
      if (one.patched == pod) {
        if (one.action != kLowerRequest) patches.push_back(std::move(one));
      } else if (forOneMore || refusedAsAWhole) {
        out.push_back(std::move(one));
      }
    }
  }

  // Fills `steps_`, `crowded_` and `example_`.
  void sortOutNodes(const Survey& survey) {
    std::size_t asked = 0;
    for (const Survey::Node& node : survey.nodes()) {
      if (node.yieldsToEviction() && !example_) example_ = node.id;
      if (node.lacksOnlyRoom()) crowded_.push_back(node.id);
      if (node.obstacles.size() > 1) continue;
      if (node.obstacles[0].cause->topic != Topic::Cordon && ++asked > kMostNodesAskedToRepeat) continue;
      Proposals here;
      node.obstacles[0].cause->propose(node.obstacles[0], here);
      for (Proposal& one : here) {
        Proposals& steps = steps_[one.action];
        if (one.patched || !one.displaced.empty() || (!steps.empty() && steps.back().node == node.id)) continue;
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
      const std::int64_t most = largestShare(room, pod, resource);
      if (most > 0 && most < cluster_.footprint(pod).requests.get(resource)) {
        plugins::proposeLowerRequest(cycle, resource, most, patches);
      }
    }
  }

  // The most that each member like `pod` can ask for, if the crowded nodes are to take the missing ones too.
  std::int64_t largestShare(const GangRoom& room, PodId pod, Symbol resource) const {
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
    std::int64_t fits = 0;
    for (std::int64_t most = asked; fits < most;) {
      const std::int64_t share = most - (most - fits) / 2;
      std::int64_t slots = 0;
      for (const std::int64_t left : free) slots += std::clamp<std::int64_t>(left / share, 0, members);
      if (slots >= members) {
        fits = share;
      } else {
        most = share - 1;
      }
    }
    return fits;
  }

  // Takes steps, each on another node, for as long as members are missing. Those that gain none are dropped.
  void repeatOverNodes(GangRoom room, const Proposals& steps, Proposals& out) {
    if (steps.empty()) return;
    const bool uncordons = steps[0].action == kUncordon;
    const Transaction trial(cluster_);
    std::vector<const Proposal*> taken;
    for (std::size_t i = 0; i < steps.size() && room.total() < needed_ && (uncordons || i < kMostRepeatedSteps); ++i) {
      const std::int32_t before = room.total();
      cluster_.applyAll(steps[i].edits);
      if (room.fill(needed_) > before) taken.push_back(&steps[i]);
    }
    if (taken.empty()) return;

    Proposal all = *taken[0];
    std::vector<NodeId> nodes{all.node};
    for (const Proposal* step : std::span(taken).subspan(1)) {
      nodes.push_back(step->node);
      all.edits.insert(all.edits.end(), step->edits.begin(), step->edits.end());
      if (uncordons) {
        all.commands[0].push_back(cluster_.nodeName(step->node).str());
      } else {
        all.commands.insert(all.commands.end(), step->commands.begin(), step->commands.end());
      }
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
    const NodeId like = room.placed().empty() ? example_ : room.placed().begin()->first;
    if (!like) return;
    const std::int32_t missing = needed_ - room.total();
    std::int32_t gained = 0;
    {
      const std::int32_t before = room.total();
      const Transaction trial(cluster_);
      cluster_.applyAll(addingNodesLike(cluster_, like, 1).edits);
      gained = room.fill(needed_) - before;
    }
    if (gained > 0) out.push_back(addingNodesLike(cluster_, like, (missing + gained - 1) / gained));
  }

  // A patch goes to the workload, so it changes every pending member that the workload makes in that role.
  // Members without an owner are changed together too.
  void widen(Proposal patch, Proposals& out) const {
    const api::Pod& pod = cluster_.pod(patch.patched);
    const Owner owner = ownerOf(cluster_, pod);
    const api::Pod* after = nullptr;
    for (const Edit& edit : patch.edits) {
      const auto* put = std::get_if<Put>(&edit);
      if (const auto* changed = put != nullptr ? api::as<api::Pod>(put->object) : nullptr) after = changed;
    }
    if (after == nullptr) return;
    for (const PodId id : pendingMembers(cluster_, gang_)) {
      const api::Pod& sibling = cluster_.pod(id);
      const Owner its = ownerOf(cluster_, sibling);
      const bool madeAlike = its == owner || (its.isPod() && owner.isPod());
      if (id == patch.patched || !madeAlike || !api::interchangeable(sibling, pod)) continue;
      patch.edits.emplace_back(changedAlike(sibling, pod.spec, after->spec));
      patch.alsoPatched.push_back(id);
    }
    // Smaller members change what the job computes, which is more than a smaller replica does.
    if (!patch.patch.requests.empty()) {
      patch.risk = std::max(patch.risk, Risk::Serious);
      patch.size = 0.9;
    }
    patch.node = {};
    out.push_back(std::move(patch));
  }

  const scheduler::Scheduler& plain_;
  Cluster& cluster_;
  const Gang& gang_;
  const std::int32_t needed_;
  std::map<std::string_view, Proposals> steps_;  // by action; one for each node, nearest first
  std::vector<NodeId> crowded_;                  // where only room is lacking
  NodeId example_;                               // a node that would do if it were empty
};

}  // namespace

RoomWanted proposeRoom(const scheduler::Scheduler& plain, Cluster& cluster, const Gang& gang, std::int32_t needed,
                       const GangRoom* known, Proposals& out) {
  return RoomProposer(plain, cluster, gang, needed).propose(known, out);
}

}  // namespace ksched::analysis

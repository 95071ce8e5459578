#include <algorithm>
#include <cstdint>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "api/conventions.h"
#include "api/node.h"
#include "api/object.h"
#include "api/pod.h"
#include "api/quantity.h"
#include "api/resource_list.h"
#include "api/well_known.h"
#include "base/phrases.h"
#include "base/symbol.h"
#include "base/text.h"
#include "cluster/edit.h"
#include "cluster/ids.h"
#include "cluster/occupancy.h"
#include "cluster/resources.h"
#include "evidence/change.h"
#include "evidence/evidence.h"
#include "evidence/names.h"
#include "evidence/patch.h"
#include "evidence/proposal.h"
#include "evidence/wording.h"
#include "framework/cycle.h"
#include "plugins/resources/node_resources_fit.h"
#include "plugins/resources/request_origin.h"
#include "plugins/resources/requests.h"
#include "plugins/vacating/vacating.h"

namespace ksched::plugins {
namespace {

// The kubelet reports more of a resource. No kubectl command makes it.
Otherwise reportingMore(const api::Node& node, Symbol resource, std::int64_t amount) {
  const auto raise = [&](api::Node& copy) {
    copy.status.allocatable.edit()[resource] = quantityOf(resource, amount);
    api::Quantity& capacity = copy.status.capacity.edit()[resource];
    capacity = std::max(capacity, quantityOf(resource, amount));
  };
  return {{edited(node, raise)}, {kubectlOn(node, {"describe"})}};
}

// Gives a new node enough for the pod beside its DaemonSet pods. False if no cloud sells such a machine.
bool enlarge(const Cycle& cycle, NodeId like, Symbol resource, AddNodes& out) {
  constexpr std::int64_t kMostMillicores = 448'000, kMostMemory = std::int64_t{12} << 40;
  std::int64_t needed = cycle.cluster.footprint(cycle.podId).requests.get(resource);
  for (const Occupancy::Resident other : cycle.cluster.occupancy(like).pods) {
    if (api::isTiedToNode(cycle.cluster.pod(other.id)))
      needed = wrappingAdd(needed, cycle.cluster.footprint(other.id).requests.get(resource));
  }
  if (needed <= cycle.cluster.allocatable(like).get(resource)) return true;
  const std::string amount = toString(quantityOf(resource, needed));
  for (const char* list : {"status/allocatable", "status/capacity"})
    out.differences.push_back(Op::set(Path(list) / resource, amount));
  out.needs.push_back(concat("at least ", amount, ' ', resource));
  return (resource != api::kCpu || needed <= kMostMillicores) && (resource != api::kMemory || needed <= kMostMemory);
}

class ResourceAbsent final : public Cause {
 public:
  ResourceAbsent(const Cycle& cycle, Symbol resource) : Cause(Topic::Hardware), cycle_(cycle), resource_(resource) {
    for (const NodeId node : cycle.cluster.nodeOrder()) {
      nodesWithIt_ += cycle.cluster.allocatable(node).get(resource) > 0 ? 1 : 0;
    }
    if (nodesWithIt_ == 0 && api::isExtendedResource(resource)) meant_ = nearResource();
  }

  std::string label(Obstacles /*obstacles*/) const override { return concat("no ", resource_, " at all"); }
  std::string stops(const Stopped& stopped) const override {
    if (nodesWithIt_ > 0) return concat(stopped.nodes("has", "have"), " no ", resource_);
    return concat("no node has any ", resource_, meant_.empty() ? "" : concat(". Did you mean ", meant_, '?'));
  }
  std::string narrows(std::span<const NodeId> left) const override {
    return concat("only ", namesOrCount(cycle_.cluster, left), left.size() == nodesWithIt_ ? "" : " of those",
                  left.size() == 1 ? " has any " : " have any ", resource_);
  }
  void addBackground(Obstacles obstacles, Background& out) const override {
    if (const auto sliced =
            std::ranges::find_if(obstacles, [&](const Obstacle& on) { return !slicesOn(on.node).empty(); });
        sliced != obstacles.end()) {
      out.sentences.push_back(concat(cycle_.cluster.nodeName(sliced->node),
                                     " offers its GPUs only as MIG slices: ", join(slicesOn(sliced->node), ", "), '.'));
      return;
    }
    if (const auto sick = std::ranges::find_if(obstacles, [&](const Obstacle& on) { return capacityOn(on.node) > 0; });
        sick != obstacles.end()) {
      out.sentences.push_back(concat(cycle_.cluster.nodeName(sick->node), " has a capacity of ",
                                     withCommas(capacityOn(sick->node)),
                                     ", and none allocatable: its device plugin reports them as unhealthy."));
      return;
    }
    const auto zeros =
        std::count_if(obstacles.begin(), obstacles.end(), [&](const Obstacle& on) { return reportsZero(on); });
    if (zeros == 0 || (api::isHugePages(resource_) && zeros > 3)) return;
    out.sentences.push_back(concat(counted(zeros, "node"), zeros == 1 ? " reports " : " report ", resource_, ": 0",
                                   api::isHugePages(resource_) ? "." : ", as when a device plugin has stopped."));
  }

  void propose(const Obstacle& obstacle, Proposals& out) const override {
    if (nodesWithIt_ == 0) out.push_back(askingForOther(cycle_, resource_, meant_));
    const std::vector<Symbol> slices = slicesOn(obstacle.node);
    if (!slices.empty()) {
      Proposal& slice = out.emplace_back(askingForOther(cycle_, resource_, slices.back()));
      slice.action = Action::AskForOther;
      slice.caution = "A slice has only part of a GPU's memory.";
    }
    if (!meant_.empty() || !slices.empty() || (!api::isHugePages(resource_) && !reportsZero(obstacle))) return;
    const api::Node& node = cycle_.cluster.node(obstacle.node);
    const std::int64_t needed = std::max(capacityOn(obstacle.node),
                                         wrappingAdd(cycle_.cluster.footprint(cycle_.podId).requests.get(resource_),
                                                     cycle_.cluster.occupancy(obstacle.node).requested.get(resource_)));
    if (api::isHugePages(resource_)) {
      out.push_back({Action::GrowNode,
                     concat("Make ", node.metadata.name, " report ", amountText(resource_, needed), " of ", resource_),
                     {reportingMore(node, resource_, needed)},
                     0.4,
                     "Reserve the pages on the machine, then restart its kubelet."});
    } else {
      out.push_back({Action::RepairNode,
                     concat("Repair the device plugin for ", resource_, " on ", node.metadata.name),
                     {reportingMore(node, resource_, needed)},
                     0.5,
                     "See whether its pod runs there, and what it logs."});
    }
  }

  bool shapeNewNode(const Obstacle& obstacle, AddNodes& out) const override {
    return meant_.empty() && nodesWithIt_ == 0 && enlarge(cycle_, obstacle.node, resource_, out);
  }

 private:
  std::int64_t capacityOn(NodeId node) const {
    return amountOf(resource_, cycle_.cluster.node(node).status.capacity->get(resource_));
  }

  std::vector<Symbol> slicesOn(NodeId node) const {
    std::vector<Symbol> slices;
    for (const auto& [name, amount] : cycle_.cluster.allocatable(node).scalars) {
      if (amount > 0 && resource_.text().starts_with("nvidia.com/") && name.text().starts_with("nvidia.com/mig-"))
        slices.push_back(name);
    }
    return slices;
  }

  bool reportsZero(const Obstacle& obstacle) const {
    return cycle_.cluster.allocatable(obstacle.node).scalars.contains(resource_);
  }

  Symbol nearResource() const {
    std::set<std::string> offered;
    for (const NodeId node : cycle_.cluster.nodeOrder()) {
      for (const auto& [name, amount] : cycle_.cluster.allocatable(node).scalars) {
        if (name == resource_) return {};
        if (amount > 0 && !cycle_.cluster.footprint(cycle_.podId).requests.scalars.contains(name))
          offered.insert(name.str());
      }
    }
    return meantBy(resource_, {offered.begin(), offered.end()});
  }

  const Cycle& cycle_;
  Symbol resource_;
  std::size_t nodesWithIt_ = 0;
  Symbol meant_;
};

// `amount` is what the node has free; below zero if it is overfull.
class ResourceShort final : public Cause {
 public:
  ResourceShort(const Cycle& cycle, Symbol resource)
      : Cause(Topic::Room), cycle_(cycle), resource_(resource), needed_(heldBy(cycle.podId)) {}

  std::string label(Obstacles obstacles) const override {
    if (countsSlots()) return "no free pod slot";
    const std::string_view atMost = obstacles.size() == 1 ? "" : "at most ";
    if (tooSmall(obstacles))
      return concat(resource_, ": needs ", needs(), ", node has ", atMost, text(largest(obstacles)));
    const std::int64_t free = mostFree(obstacles);
    return concat(resource_, ": needs ", needs(), ", ", free == 0 ? "none" : concat(atMost, text(free)), " free");
  }
  std::string onNode(const Obstacle& obstacle) const override {
    std::vector<PodId> pods = holders(obstacle.node);
    // An idle pod is worth naming only if it holds enough.
    if (!pods.empty() && !countsSlots() && heldBy(pods[0]) < gapOf(obstacle)) {
      pods[0] = *std::max_element(pods.begin(), pods.end(), [&](PodId a, PodId b) { return heldBy(a) < heldBy(b); });
    }
    const bool namesHolder =
        obstacle.evictable && !pods.empty() && (!countsSlots() || isIdle(cycle_.cluster.pod(pods[0])));
    std::string lack =
        countsSlots() ? concat("all ", text(sizeOf(obstacle)), " pod slots are taken") : label({&obstacle, 1});
    if (!namesHolder) return lack;
    return concat(lack, "; ", holderName(cycle_.cluster.pod(pods[0])), " holds ", text(heldBy(pods[0])));
  }

  std::string stops(const Stopped& stopped) const override {
    const Obstacles all = stopped.obstacles;
    if (countsSlots()) {
      return all.size() == 1 ? concat(stopped.who, " has all of its ", text(sizeOf(all[0])), " pod slots taken")
                             : concat(stopped.who, " have no free pod slot");
    }
    const std::string need = concat(needs(), ' ', resource_);
    if (tooSmall(all)) {
      return all.size() == 1
                 ? concat(stopped.who, " is not big enough: it has ", text(largest(all)), " of the ", need, " needed",
                          mostFree(all) < largest(all)
                              ? concat(", and ", mostFree(all) == 0 ? "none" : text(mostFree(all)), " of that is free")
                              : "")
                 : concat("it needs ", need, ", and none of ", stopped.who,
                          " is big enough, even when empty: the largest has ", text(largest(all)));
    }
    if (all.size() == 1 && mostFree(all) == 0)
      return concat(stopped.who, " is full: none of the ", need, " it needs is free");
    if (all.size() == 1) return concat(stopped.who, " has ", text(mostFree(all)), " free of the ", need, " it needs");
    std::int64_t free = 0;
    for (const Obstacle& obstacle : all) free = wrappingAdd(free, std::max<std::int64_t>(obstacle.amount, 0));
    if (free < needed_) {
      return concat("it needs ", need, ", and ", stopped.who, " are full: ",
                    free == 0 ? "nothing is free" : concat("at most ", text(mostFree(all)), " is free on any one"));
    }
    return concat("it needs ", need, " on one node, and the room is fragmented: ", stopped.who, " have ", text(free),
                  " free, but at most ", text(mostFree(all)), " on any one");
  }
  std::string narrows(std::span<const NodeId> left) const override {
    return concat("its need for ", countsSlots() ? "a pod slot" : concat(needs(), ' ', resource_), " leaves ",
                  onlyNodes(cycle_.cluster, left));
  }

  void addBackground(Obstacles obstacles, Background& out) const override {
    if (std::string origin = countsSlots() ? "" : originOfRequest(cycle_, resource_); !origin.empty()) {
      out.sentences.push_back(std::move(origin));
    }
    for (const PodId pod : holders(obstacles[0].node)) {
      const api::Condition* resize = api::findCondition(*cycle_.cluster.pod(pod).status.conditions, "PodResizePending");
      if (cycle_.cluster.pod(pod).status.resize != "Deferred" && (resize == nullptr || resize->reason != "Deferred"))
        continue;
      out.sentences.push_back(
          concat(toString(cycle_.cluster.pod(pod).key()), " holds ", text(heldBy(pod)), ' ', resource_,
                 " with a resize that is Deferred: the scheduler counts the larger of its two sizes."));
      break;
    }
    std::vector<std::string> idle;
    std::int64_t held = 0;
    for (const PodId pod : holders(obstacles[0].node)) {
      // One that this run has just placed is about to start.
      const api::Pod& holder = cycle_.cluster.pod(pod);
      if (!isIdle(holder) || (!holder.stored && holder.hasNode())) break;
      idle.push_back(holderName(cycle_.cluster.pod(pod)));
      held = wrappingAdd(held, heldBy(pod));
    }
    if (held < gapOf(obstacles[0])) return;
    out.sentences.push_back(
        concat("On ", cycle_.cluster.nodeName(obstacles[0].node), ", pods that are not running hold ",
               countsSlots() ? counted(held, "slot") : concat(text(held), ' ', resource_), ": ", someOf(idle), '.'));
  }

  void propose(const Obstacle& obstacle, Proposals& out) const override {
    if (obstacle.evictable) proposeFreeing(obstacle, out);
    if (resource_ == api::kEphemeralStorage && sizeOf(obstacle) == 0)
      out.push_back(askingForOther(cycle_, resource_, {}));
    if (!obstacle.evictable) proposeOtherUnit(cycle_, resource_, largestNode(), out);
    if (!countsSlots()) return proposeLowerRequest(cycle_, resource_, obstacle.amount, out);
    const api::Node& node = cycle_.cluster.node(obstacle.node);
    if (api::isForOnePod(node)) return;
    const std::int64_t slots = wrappingAdd(sizeOf(obstacle), gapOf(obstacle));
    out.push_back({Action::GrowNode,
                   concat("Raise the pod limit of ", node.metadata.name, " to ", slots),
                   {reportingMore(node, resource_, slots)},
                   0.7,
                   "That is maxPods in its kubelet's configuration; the node needs an address for each pod."});
  }

  bool shapeNewNode(const Obstacle& obstacle, AddNodes& out) const override {
    return enlarge(cycle_, obstacle.node, resource_, out);
  }

 private:
  bool countsSlots() const { return resource_ == api::kPods; }
  std::string text(std::int64_t amount) const { return amountText(resource_, std::max<std::int64_t>(amount, 0)); }
  std::string needs() const { return toString(quantityOf(resource_, needed_)); }
  std::int64_t heldBy(PodId pod) const { return cycle_.cluster.footprint(pod).requests.get(resource_); }
  std::int64_t sizeOf(const Obstacle& obstacle) const {
    return cycle_.cluster.allocatable(obstacle.node).get(resource_);
  }
  std::int64_t gapOf(const Obstacle& obstacle) const { return wrappingSubtract(needed_, obstacle.amount); }
  bool tooSmall(Obstacles obstacles) const { return largest(obstacles) < needed_; }

  std::int64_t largest(Obstacles obstacles) const {
    std::int64_t most = 0;
    for (const Obstacle& obstacle : obstacles) most = std::max(most, sizeOf(obstacle));
    return most;
  }
  std::int64_t largestNode() const {
    std::int64_t most = 0;
    for (const NodeId node : cycle_.cluster.nodeOrder())
      most = std::max(most, cycle_.cluster.allocatable(node).get(resource_));
    return most;
  }

  static std::int64_t mostFree(Obstacles obstacles) {
    std::int64_t most = 0;
    for (const Obstacle& obstacle : obstacles) most = std::max(most, obstacle.amount);
    return most;
  }

  // The idle ones first, then the largest.
  std::vector<PodId> holders(NodeId node) const {
    std::vector<PodId> pods = holdersOn(cycle_, node);
    std::erase_if(pods, [&](PodId pod) { return heldBy(pod) <= 0; });
    const auto weight = [&](PodId pod) {
      return std::tuple(isIdle(cycle_.cluster.pod(pod)), heldBy(pod), cycle_.cluster.pod(pod).terminating());
    };
    std::stable_sort(pods.begin(), pods.end(), [&](PodId a, PodId b) { return weight(a) > weight(b); });
    return pods;
  }

  // The few mildest pods that each free enough alone; failing that, the fewest that do together.
  void proposeFreeing(const Obstacle& obstacle, Proposals& out) const {
    constexpr std::size_t kPodsTried = 3;
    const std::vector<PodId> pods = holders(obstacle.node);
    Proposals singles;
    for (const PodId pod : pods) {
      const double share =
          static_cast<double>(heldBy(pod)) / static_cast<double>(std::max(sizeOf(obstacle), heldBy(pod)));
      if (heldBy(pod) >= gapOf(obstacle)) proposeVacating(cycle_, {pod}, share, singles);
    }
    std::stable_sort(singles.begin(), singles.end(), [](const Proposal& a, const Proposal& b) {
      return std::tie(a.action, a.size) < std::tie(b.action, b.size);
    });
    singles.resize(std::min(singles.size(), kPodsTried));
    std::move(singles.begin(), singles.end(), std::back_inserter(out));
    if (!singles.empty()) return;

    for (const bool terminating : {true, false}) {
      std::vector<PodId> together;
      std::int64_t freed = 0;
      for (const PodId pod : pods) {
        const api::Pod& other = cycle_.cluster.pod(pod);
        if (freed >= gapOf(obstacle) || other.terminating() != terminating || !canLeave(cycle_, other)) continue;
        together.push_back(pod);
        freed = wrappingAdd(freed, heldBy(pod));
      }
      if (freed >= gapOf(obstacle)) proposeVacating(cycle_, together, 1, out);
    }
  }

  const Cycle& cycle_;
  Symbol resource_;
  std::int64_t needed_;
};

void reportShortage(const Cycle& cycle, NodeId node, const Occupancy& occupancy, Symbol resource, Evidence& out) {
  const std::int64_t size = cycle.cluster.allocatable(node).get(resource);
  if (size == 0 && api::isScalarResource(resource))
    return out.add<ResourceAbsent>({resource}, {.shortfall = 2}, cycle, resource);
  const std::int64_t needed = cycle.cluster.footprint(cycle.podId).requests.get(resource);
  const std::int64_t free = wrappingSubtract(size, occupancy.requested.get(resource));
  const double shortfall = resource == api::kPods ? 0.2
                                                  : 1 - static_cast<double>(std::max<std::int64_t>(free, 0)) /
                                                            static_cast<double>(std::max<std::int64_t>(needed, 1));
  out.add<ResourceShort>({resource}, {.shortfall = shortfall, .amount = free, .evictable = needed <= size}, cycle,
                         resource);
}

}  // namespace

void FitFilter::explain(NodeId node, const Occupancy& occupancy, Evidence& out) const {
  const std::uint64_t lacking = check(node, occupancy).detail;
  for (std::size_t i = 0; i < demand_.asks().size(); ++i) {
    if ((lacking & ResourceDemand::bitOf(i)) != 0)
      reportShortage(cycle_, node, occupancy, demand_.asks()[i].resource, out);
  }
}

}  // namespace ksched::plugins

#include "framework/trial.h"

#include "base/lists.h"
#include "release/behaviour.h"

namespace ksched {
// Only pods in this scheduler's queue are nominated as far as it knows.
bool holdsRoomAgainst(const Cycle& cycle, PodId id) {
  const api::Pod& nominated = cycle.cluster.pod(id);
  const std::vector<Symbol>& ours = cycle.profile.allSchedulerNames;
  return id != cycle.podId && nominated.priority() >= cycle.pod.priority() &&
         contains(ours, nominated.schedulerName()) &&
         (nominated.spec.schedulingGates.empty() || cycle.release.has(release::Behaviour::GatedPodsHoldNominations));
}

Trial::Trial(Cycle& cycle) : cycle_(cycle) {
  for (const Cycle::ActiveFilter& active : cycle.filters) {
    if (active.filter->adjusts()) counting_.push_back(active.filter.get());
  }
}

void Trial::moveTo(NodeId node) {
  // The occupancy is about to be replaced, so only the filters need their steps taken back.
  for (auto step = steps_.rbegin(); step != steps_.rend() && !counting_.empty(); ++step)
    adjustFilters(step->reversed());
  steps_.clear();
  node_ = node;
  occupancy_ = cycle_.cluster.occupancy(node);
}

void Trial::add(PodId pod) { adjust(steps_.emplace_back(Step{pod, 1})); }

void Trial::remove(PodId pod) { adjust(steps_.emplace_back(Step{pod, -1})); }

// A victim's pod group may have members on other nodes, which count only in PreFilter's state.
NodeId Trial::nodeOf(PodId pod) const {
  const NodeId own = cycle_.cluster.nodeOf(pod);
  return own ? own : node_;
}

void Trial::adjust(Step step) {
  if (nodeOf(step.pod) == node_) adjustOccupancy(step);
  adjustFilters(step);
}

void Trial::adjustOccupancy(Step step) {
  const Footprint& footprint = cycle_.cluster.footprint(step.pod);
  if (step.delta > 0) {
    occupancy_.add({step.pod, cycle_.cluster.priority(step.pod)}, footprint);
  } else {
    occupancy_.removeAndFreePorts(step.pod, footprint);
  }
}

void Trial::adjustFilters(Step step) {
  for (Filter* filter : counting_) filter->adjust(step.pod, nodeOf(step.pod), step.delta);
}

void Trial::undoTo(std::size_t mark) {
  for (; steps_.size() > mark; steps_.pop_back()) adjust(steps_.back().reversed());
}

bool Trial::addNominatedPods() {
  const std::size_t before = steps_.size();
  for (const PodId pod : cycle_.cluster.nominatedPods(node_)) {
    if (holdsRoomAgainst(cycle_, pod)) add(pod);
  }
  return steps_.size() > before;
}

std::optional<Rejection> Trial::check(std::size_t first, std::size_t last) {
  const auto firstRejection = [&]() -> std::optional<Rejection> {
    for (std::size_t i = first; i < last; ++i) {
      const Verdict verdict = cycle_.filters[i].filter->check(node_, occupancy_);
      if (!verdict.ok()) return Rejection{node_, static_cast<std::uint32_t>(i), verdict};
    }
    return std::nullopt;
  };
  if (const std::size_t mark = steps_.size();
      cycle_.cluster.nodesWithNominations().contains(node_) && addNominatedPods()) {
    const std::optional<Rejection> rejection = firstRejection();
    undoTo(mark);
    if (rejection) return rejection;
  }
  return firstRejection();
}

std::optional<Rejection> Trial::check() { return check(0, cycle_.filters.size()); }

Verdict Trial::check(std::size_t filter) { return check(filter, filter + 1).value_or(Rejection{}).verdict; }

std::vector<Rejection> allRejections(Cycle& cycle, NodeId node) {
  std::optional<Trial> trial;
  if (cycle.cluster.nodesWithNominations().contains(node)) trial.emplace(cycle, node);
  std::vector<Rejection> rejections;
  for (std::uint32_t i = 0; i < cycle.filters.size(); ++i) {
    const Verdict verdict =
        trial ? trial->check(i) : cycle.filters[i].filter->check(node, cycle.cluster.occupancy(node));
    if (!verdict.ok()) rejections.push_back({node, i, verdict});
  }
  return rejections;
}

}  // namespace ksched

#include "framework/trial.h"

#include "base/lists.h"
#include "release/behaviour.h"

namespace ksched {
namespace {

// A victim's pod group may have members on other nodes, which count only in PreFilter's state.
NodeId nodeInTrial(const Cluster& cluster, PodId pod, NodeId tried) {
  return cluster.nodeOf(pod) ? cluster.nodeOf(pod) : tried;
}

}  // namespace

// Only pods in this scheduler's queue are nominated as far as it knows.
bool holdsRoomAgainst(const Cycle& cycle, PodId id) {
  const api::Pod& nominated = cycle.cluster.pod(id);
  const std::vector<Symbol>& ours = cycle.profile.allSchedulerNames;
  return id != cycle.podId && nominated.priority() >= cycle.pod.priority() &&
         contains(ours, nominated.schedulerName()) &&
         (nominated.spec.schedulingGates.empty() || cycle.release.has(release::Behaviour::GatedPodsHoldNominations));
}

void Trial::moveTo(NodeId node) {
  // The load is about to be replaced, so only the filters need their changes taken back.
  for (; !changes_.empty(); changes_.pop_back()) {
    const auto [pod, delta] = changes_.back();
    const NodeId at = nodeInTrial(cycle_.cluster, pod, node_);
    for (const Cycle::ActiveFilter& active : cycle_.filters) active.filter->adjust(pod, at, -delta);
  }
  node_ = node;
  load_ = cycle_.cluster.load(node);
}

void Trial::add(PodId pod) {
  change(pod, 1);
  changes_.emplace_back(pod, 1);
}

void Trial::remove(PodId pod) {
  change(pod, -1);
  changes_.emplace_back(pod, -1);
}

void Trial::change(PodId pod, int delta) {
  const Cluster& cluster = cycle_.cluster;
  const NodeId node = nodeInTrial(cluster, pod, node_);
  if (node == node_ && delta > 0) {
    load_.add({pod, cluster.pod(pod).priority()}, cluster.footprint(pod));
  } else if (node == node_) {
    // The real node keeps a set of ports: a pod that leaves frees its own, even one that another pod holds too.
    for (const api::HostPort& port : cluster.footprint(pod).ports) std::erase(load_.ports, port);
    load_.remove(pod, cluster.footprint(pod));
  }
  for (const Cycle::ActiveFilter& active : cycle_.filters) active.filter->adjust(pod, node, delta);
}

void Trial::undoTo(std::size_t mark) {
  for (; changes_.size() > mark; changes_.pop_back()) change(changes_.back().first, -changes_.back().second);
}

bool Trial::addNominatedPods() {
  const std::size_t before = changes_.size();
  for (const PodId pod : cycle_.cluster.nominatedPods(node_)) {
    if (holdsRoomAgainst(cycle_, pod)) add(pod);
  }
  return changes_.size() > before;
}

std::optional<Rejection> Trial::check(std::size_t first, std::size_t last) {
  const auto firstRejection = [&]() -> std::optional<Rejection> {
    for (std::size_t i = first; i < last; ++i) {
      const Verdict verdict = cycle_.filters[i].filter->check(node_, load_);
      if (!verdict.ok()) return Rejection{node_, static_cast<std::uint32_t>(i), verdict};
    }
    return std::nullopt;
  };
  if (const std::size_t mark = changes_.size();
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
    const Verdict verdict = trial ? trial->check(i) : cycle.filters[i].filter->check(node, cycle.cluster.load(node));
    if (!verdict.ok()) rejections.push_back({node, i, verdict});
  }
  return rejections;
}

Status statusOf(const Cycle& cycle, const Rejection& rejection) {
  const Cycle::ActiveFilter& active = cycle.filters[rejection.filter];
  Status status(rejection.verdict.code);
  status.plugin = active.plugin->name;
  status.reasons = active.filter->reasons(rejection.verdict);
  if (status.code == Code::Error) {
    status.reasons =
        std::vector{concat("running ", goQuoted(status.plugin.text()), " filter plugin: ", status.message())};
  }
  return status;
}

}  // namespace ksched

#include "framework/node_report.h"

#include <algorithm>
#include <bit>
#include <cassert>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>

#include "base/shared.h"
#include "cluster/cluster.h"
#include "cluster/edit.h"
#include "cluster/ids.h"
#include "cluster/nodes_by_name.h"
#include "framework/filter.h"
#include "framework/histogram.h"
#include "framework/trial.h"
#include "release/behaviour.h"

namespace ksched {
namespace {

// A division says which node gave which status. Pods with one answer, as replicas have, share theirs. This is an Index
// only so that each Cluster has its own.
struct RecentDivisions final : Index {
  explicit RecentDivisions(const Cluster& /*cluster*/) {}
  void update(const Delta& /*change*/) override {}

  void share(SharedList<std::uint32_t>& division) const {
    constexpr std::size_t kMostKept = 32;
    if (const auto equal = std::ranges::find(divisions, division); equal != divisions.end()) {
      division = *equal;
      return;
    }
    if (divisions.size() == kMostKept) divisions.pop_back();
    divisions.push_front(division);
  }

  mutable std::deque<SharedList<std::uint32_t>> divisions;
};

// Gathers nodes by a key, and makes one value for each key.
template <class Key, class Value>
class NodeSorter {
 public:
  explicit NodeSorter(const Cluster& cluster) : cluster_(cluster), numberOf_(cluster.nodeSlots()) {}

  template <class Make>
  void add(NodeId node, const Key& key, Make make) {
    if (last_ == numbers_.end() || last_->first != key) {
      last_ = numbers_.try_emplace(key, values_.size() + 1).first;
      if (last_->second > values_.size()) values_.push_back(make());
    }
    numberOf_[node.index()] = last_->second;
  }

  outcome::ByNode<Value> finish(std::optional<Value> ofTheRest = std::nullopt) {
    if (ofTheRest) values_.push_back(std::move(*ofTheRest));
    if (values_.empty()) return {};
    const auto rest = static_cast<std::uint32_t>(ofTheRest ? values_.size() : 0);
    const auto& nodes = cluster_.index<NodesByName>();
    std::vector<std::uint32_t> division(nodes.ids().size());
    std::ranges::transform(nodes.ids(), division.begin(),
                           [&](NodeId node) { return numberOf_[node.index()] != 0 ? numberOf_[node.index()] : rest; });
    outcome::ByNode<Value> sorted(nodes.names(), std::move(division), values_);
    cluster_.index<RecentDivisions>().share(sorted.division());
    return sorted;
  }

 private:
  const Cluster& cluster_;
  std::vector<std::uint32_t> numberOf_;
  std::vector<Value> values_;
  std::map<Key, std::uint32_t> numbers_;
  typename std::map<Key, std::uint32_t>::iterator last_ = numbers_.end();
};

// By node, a bit for each filter that rejects it.
std::vector<std::uint64_t> rejectingFilters(Cycle& cycle) {
  assert(cycle.filters.size() <= 64);
  const Cluster& cluster = cycle.cluster;
  std::vector<std::uint64_t> filters(cluster.nodeSlots());
  const auto note = [&](const std::vector<Rejection>& some) {
    for (const Rejection& one : some) filters[one.node.index()] |= std::uint64_t{1} << one.filter;
  };
  std::vector<NodeId> plain;
  cluster.allNodes().forEach([&](NodeId node) {
    cluster.nodesWithNominations().contains(node) ? note(allRejections(cycle, node)) : plain.push_back(node);
  });
  std::vector<NodeId> nodes;
  std::vector<Rejection> rejections;
  for (Candidates candidates{cluster, nodes, rejections}; candidates.filter < cycle.filters.size();
       ++candidates.filter) {
    nodes = plain;
    rejections.clear();
    cycle.filters[candidates.filter].filter->sift(candidates);
    note(rejections);
  }
  return filters;
}

}  // namespace

outcome::ByNode<Status> nodeToStatus(const Decision& decision) {
  const Cycle& cycle = *decision.cycle;
  const Failure& failure = decision.failure;
  if (decision.node) return {cycle.cluster.nodeName(decision.node), decision.lateStatus};

  NodeSorter<Rejection::Wording, Status> sorter(cycle.cluster);
  for (const Rejection& rejection : failure.rejections)
    sorter.add(rejection.node, rejection.wording(), [&] { return statusOf(cycle, rejection); });
  if (failure.onlyNodes && cycle.release.has(release::Behaviour::NarrowedOutNodesAreInMessage))
    return sorter.finish(narrowedOutStatus(failure));
  return failure.preFilter.ok() ? sorter.finish() : sorter.finish(failure.preFilter);
}

outcome::ByNode<std::vector<Symbol>> rejectingPlugins(Cycle& cycle) {
  const std::vector<std::uint64_t> filters = rejectingFilters(cycle);
  NodeSorter<std::uint64_t, std::vector<Symbol>> sorter(cycle.cluster);
  for (std::size_t slot = 0; slot < filters.size(); ++slot) {
    if (filters[slot] == 0) continue;
    sorter.add(NodeId(slot), filters[slot], [&] {
      std::vector<Symbol> plugins;
      for (std::uint64_t bits = filters[slot]; bits != 0; bits &= bits - 1)
        plugins.push_back(cycle.filters[static_cast<std::size_t>(std::countr_zero(bits))].plugin->name);
      return plugins;
    });
  }
  return sorter.finish();
}

outcome::ByNode<outcome::NodeScore> nodeScores(const Decision& decision) {
  NodeSorter<std::vector<std::int64_t>, outcome::NodeScore> sorter(decision.cycle->cluster);
  std::vector<std::int64_t> weighted;
  for (std::size_t i = 0; i < decision.totals.size(); ++i) {
    weighted.clear();
    for (const PluginScores& plugin : decision.scores) weighted.push_back(plugin.weighted[i]);
    sorter.add(decision.feasible[i], weighted, [&] {
      outcome::NodeScore score{decision.totals[i]};
      for (const PluginScores& plugin : decision.scores) score.plugins.emplace_back(plugin.plugin, plugin.weighted[i]);
      return score;
    });
  }
  return sorter.finish();
}

}  // namespace ksched

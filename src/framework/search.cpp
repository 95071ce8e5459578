#include "framework/search.h"

#include <algorithm>

#include "framework/trial.h"

namespace ksched {
namespace {

std::size_t nodesToFind(const Profile& profile, std::size_t nodes) {
  constexpr std::size_t kFewest = 100;
  if (profile.at(Point::Score).empty()) return 1;
  if (nodes < kFewest) return nodes;
  auto percent = static_cast<std::size_t>(profile.percentageOfNodesToScore);
  // By default a half, less one point for each 125 nodes, down to 5%.
  if (percent == 0) percent = 50 - std::min<std::size_t>(nodes / 125, 45);
  return std::max(kFewest, nodes * percent / 100);
}

// Leaves in `chunk` the nodes that pass every filter.
void siftChunk(Cycle& cycle, std::vector<NodeId>& chunk, std::vector<Rejection>& rejections) {
  if (const NodeSet& nominated = cycle.cluster.nodesWithNominations(); !nominated.empty()) {
    Trial trial(cycle);
    std::erase_if(chunk, [&](NodeId node) {
      if (!nominated.contains(node)) return false;
      trial.moveTo(node);
      const std::optional<Rejection> rejection = trial.check();
      if (rejection) rejections.push_back(*rejection);
      return rejection.has_value();
    });
  }
  Candidates candidates{cycle.cluster, chunk, rejections};
  for (; candidates.filter < cycle.filters.size() && !chunk.empty(); ++candidates.filter) {
    cycle.filters[candidates.filter].filter->sift(candidates);
  }
}

std::optional<Rejection> firstError(std::span<const NodeId> walked, std::span<const Rejection> rejections) {
  NodeSet failed;
  for (const Rejection& rejection : rejections) {
    if (rejection.verdict.code == Code::Error) failed.insert(rejection.node);
  }
  if (failed.empty()) return std::nullopt;
  const NodeId first = *std::find_if(walked.begin(), walked.end(), [&](NodeId node) { return failed.contains(node); });
  return *std::find_if(rejections.begin(), rejections.end(), [&](const Rejection& r) { return r.node == first; });
}

}  // namespace

Search findFeasibleNodes(Cycle& cycle, std::span<const NodeId> nodes) {
  // A chunk of the size still needed cannot pass the stop; a floor keeps the last ones from being tiny.
  constexpr std::size_t kSmallestChunk = 32;
  Search search;
  const std::size_t wanted = nodesToFind(cycle.profile, nodes.size());
  search.feasible.reserve(wanted + kSmallestChunk);
  search.rejections.reserve(nodes.size());
  std::vector<NodeId> chunk;
  for (std::size_t visited = 0; visited < nodes.size() && !search.error;) {
    const std::size_t from = (cycle.cluster.searchStart() + visited) % nodes.size();
    const std::size_t needed = std::max(wanted + 1 - search.feasible.size(), kSmallestChunk);
    const auto walked = nodes.subspan(from, std::min({needed, nodes.size() - visited, nodes.size() - from}));
    visited += walked.size();

    const auto earlier = static_cast<std::ptrdiff_t>(search.rejections.size());
    chunk.assign(walked.begin(), walked.end());
    siftChunk(cycle, chunk, search.rejections);
    search.feasible.insert(search.feasible.end(), chunk.begin(), chunk.end());

    // The real search runs on until it meets one feasible node too many.
    if (search.feasible.size() > wanted) {
      const auto stop = std::find(walked.rbegin(), walked.rend(), search.feasible[wanted]).base();
      const auto unvisited = [&](const Rejection& r) { return std::find(stop, walked.end(), r.node) != walked.end(); };
      search.rejections.erase(std::remove_if(search.rejections.begin() + earlier, search.rejections.end(), unvisited),
                              search.rejections.end());
      search.feasible.resize(wanted);
      visited = nodes.size();
    }
    search.error = firstError(walked, {search.rejections.begin() + earlier, search.rejections.end()});
  }
  return search;
}

}  // namespace ksched

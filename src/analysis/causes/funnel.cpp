#include "analysis/causes/funnel.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace ksched::analysis {
namespace {

bool isCommoner(const CauseGroup& a, const CauseGroup& b) { return a.obstacles.size() > b.obstacles.size(); }

void keepOnly(const NodeSet& nodes, CauseGroup& group) {
  std::erase_if(group.obstacles, [&](const Obstacle& obstacle) { return !nodes.contains(obstacle.node); });
}

}  // namespace

std::vector<CauseGroup> groupByCause(const Survey& survey, const NodeSet& among) {
  std::vector<CauseGroup> groups;
  std::unordered_map<const Cause*, std::size_t> places;
  for (const Survey::Node& node : survey.nodes()) {
    if (!among.contains(node.id)) continue;
    for (const Obstacle& obstacle : node.obstacles) {
      const auto [place, isNew] = places.try_emplace(obstacle.cause, groups.size());
      if (isNew) groups.push_back({obstacle.cause, {}});
      groups[place->second].obstacles.push_back(obstacle);
    }
  }
  std::stable_sort(groups.begin(), groups.end(), [](const CauseGroup& a, const CauseGroup& b) {
    return a.cause->topic != b.cause->topic ? a.cause->topic < b.cause->topic : isCommoner(a, b);
  });
  return groups;
}

std::vector<CauseGroup> funnelOf(const Survey& survey, const Cluster& cluster) {
  NodeSet left = cluster.allNodes();
  std::vector<CauseGroup> groups = groupByCause(survey, left);
  std::vector<CauseGroup> steps;
  for (auto first = groups.begin(); first != groups.end();) {
    const Topic topic = first->cause->topic;
    const auto last =
        std::find_if(first, groups.end(), [topic](const CauseGroup& group) { return group.cause->topic != topic; });
    std::for_each(first, groups.end(), [&](CauseGroup& group) { keepOnly(left, group); });
    const auto widest = std::min_element(first, groups.end(), isCommoner);
    if (topic > Topic::Taint && !left.empty() && widest->obstacles.size() == left.size()) {
      steps.push_back(std::move(*widest));
      break;
    }
    std::stable_sort(first, last, isCommoner);
    for (; first != last; ++first) {
      keepOnly(left, *first);
      for (const Obstacle& obstacle : first->obstacles) left.erase(obstacle.node);
      if (!first->obstacles.empty()) steps.push_back(std::move(*first));
    }
  }
  return steps;
}

std::vector<NodeId> nodesOf(Obstacles obstacles) {
  std::vector<NodeId> nodes;
  nodes.reserve(obstacles.size());
  for (const Obstacle& obstacle : obstacles) nodes.push_back(obstacle.node);
  std::sort(nodes.begin(), nodes.end());
  return nodes;
}

}  // namespace ksched::analysis

#include "evidence/wording.h"

#include <algorithm>
#include <map>
#include <set>

#include "api/object.h"
#include "api/well_known.h"
#include "base/phrases.h"
#include "base/text.h"

namespace ksched {

std::string amountText(Symbol resource, std::int64_t amount) {
  if (resource == "storage") return amountText(api::kEphemeralStorage, amount);
  // Nobody would write a fraction of a mebibyte in a request.
  if (api::isInBytes(resource) && amount > kMebibyte) amount -= amount % kMebibyte;
  return toString(quantityOf(resource, amount));
}

std::string nodeNames(const Cluster& cluster, std::span<const NodeId> nodes) {
  std::vector<std::string> names;
  for (const NodeId node : nodes.first(std::min<std::size_t>(nodes.size(), 3))) {
    names.push_back(cluster.nodeName(node).str());
  }
  return firstOf(names, nodes.size());
}

std::string namesOrCount(const Cluster& cluster, std::span<const NodeId> nodes) {
  if (nodes.size() == 1) return cluster.nodeName(nodes[0]).str();
  if (nodes.size() == 2) return concat(cluster.nodeName(nodes[0]), " and ", cluster.nodeName(nodes[1]));
  return counted(nodes.size(), "node");
}

std::string onlyNodes(const Cluster& cluster, std::span<const NodeId> nodes) {
  return concat(nodes.size() <= 2 ? "only " : "", namesOrCount(cluster, nodes));
}

std::string holderName(const api::Pod& pod) {
  std::string name = toString(pod.key());
  if (pod.terminating()) return name + " (terminating)";
  if (!pod.hasNode()) return name + " (nominated)";
  if (pod.status.phase == api::PodPhase::Pending) return name + " (not started)";
  return name;
}

std::string domainNoun(Symbol topologyKey) {
  if (topologyKey == api::kHostnameLabel) return "node";
  if (topologyKey == api::kZoneLabel || topologyKey == api::kBetaZoneLabel) return "zone";
  if (topologyKey == api::kRegionLabel || topologyKey == api::kBetaRegionLabel) return "region";
  return topologyKey.str();
}

std::vector<ValueCount> countValues(Obstacles obstacles) {
  std::map<Symbol, std::size_t, ByText> counts;
  for (const Obstacle& obstacle : obstacles) ++counts[obstacle.value];
  std::vector<ValueCount> values;
  values.reserve(counts.size());
  for (const auto& [value, count] : counts) values.push_back({value, count});
  std::stable_sort(values.begin(), values.end(),
                   [](const ValueCount& a, const ValueCount& b) { return a.count > b.count; });
  return values;
}

std::vector<std::string> labelValues(const Cluster& cluster, std::span<const NodeId> nodes, Symbol key) {
  std::set<Symbol, ByText> distinct;
  for (const NodeId node : nodes) {
    if (const Symbol* value = cluster.node(node).labels().find(key)) distinct.insert(*value);
  }
  std::vector<std::string> values;
  values.reserve(distinct.size());
  for (const Symbol value : distinct) values.push_back(value.str());
  return values;
}

std::string conditionSentence(const api::Node& node, std::string_view type) {
  const api::Condition* condition = api::findCondition(*node.status.conditions, type);
  if (condition == nullptr || condition->message.empty() || (condition->status == "True") == (type == "Ready"))
    return "";
  return concat(node.metadata.name, " has ", type, '=', condition->status, ": ", quoting(condition->message.text()));
}

std::string quoting(std::string_view words) {
  constexpr std::size_t kLongest = 400;
  const std::string_view all = trimmed(words);
  const std::string_view kept =
      all.size() > kLongest ? all.substr(0, std::min(all.rfind(' ', kLongest), kLongest)) : all;
  return concat('"', join(split(kept, "\n"), " "), kept.size() < all.size() ? " ...\"" : "\"");
}

}  // namespace ksched

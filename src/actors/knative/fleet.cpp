#include "actors/knative/fleet.h"

#include <algorithm>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "api/node.h"
#include "api/object.h"
#include "api/pod.h"
#include "api/taint.h"
#include "api/well_known.h"
#include "base/phrases.h"
#include "base/symbol.h"
#include "base/text.h"
#include "framework/events.h"

namespace ksched::knative {
namespace {

Obstacle obstacleOf(const api::Node* node) {
  if (node == nullptr) return Obstacle::NodeAbsent;
  if (node->spec.unschedulable) return Obstacle::NodeCordoned;
  for (const api::Taint& taint : node->spec.taints) {
    if (taint.key == api::kUnreachableTaintKey && taint.blocksScheduling()) return Obstacle::NodeUnreachable;
  }
  return Obstacle::None;
}

Obstacle obstacleOf(const api::Pod* pod) {
  static const Symbol kAnnotation{"eventing.knative.dev/unschedulable"};
  if (pod == nullptr) return Obstacle::Absent;
  if (!pod->hasNode()) return Obstacle::NoNode;
  const std::string_view value = pod->metadata.annotations->get(kAnnotation).text();
  return parseBool(value).value_or(false) ? Obstacle::Annotated : Obstacle::None;
}

Symbol zoneOf(const api::Node* node) {
  const Symbol zone = node != nullptr ? node->labels().get(api::kZoneLabel) : Symbol();
  return zone.empty() ? Symbol("unknown") : zone;
}

Domains groupBy(const Fleet& fleet, Symbol FleetPod::* name, std::size_t total) {
  Domains domains{.of = std::vector<std::size_t>(fleet.pods().size())};
  std::unordered_map<Symbol, std::size_t> numbers;
  for (const Ordinal pod : fleet.schedulable()) {
    domains.of[pod] = numbers.try_emplace(fleet.pods()[pod].*name, numbers.size()).first->second;
  }
  domains.occupied = numbers.size();
  domains.total = std::max(total, domains.occupied);
  return domains;
}

}  // namespace

Fleet::Fleet(const Cluster& cluster, const api::StatefulSet& set, api::VPodAlgorithm algorithm) : object_(&set) {
  const std::int64_t replicas = set.spec.replicas.value_or(1);
  if (replicas < 0 || replicas > kMaxPods) {
    throw api::badField(set, "spec.replicas", concat("must be from 0 to ", withCommas(kMaxPods), " to hold vreplicas"));
  }
  std::unordered_map<Symbol, const api::Node*> nodes;
  for (const api::Node* node : cluster.all<api::Node>()) {
    nodes[node->metadata.name] = node;
    if (obstacleOf(node) == Obstacle::None) usableNodes_.push_back({node->metadata.name, zoneOf(node)});
  }
  std::sort(usableNodes_.begin(), usableNodes_.end(),
            [](const UsableNode& a, const UsableNode& b) { return ByText()(a.name, b.name); });

  const bool readsNodes = algorithm != api::VPodAlgorithm::Current;
  for (Ordinal ordinal = 0; std::cmp_less(ordinal, replicas); ++ordinal) {
    FleetPod& member = pods_.emplace_back(FleetPod{.name = podName(ordinal)});
    const api::Pod* pod = cluster.find<api::Pod>(set.metadata.ns, member.name);
    member.obstacle = obstacleOf(pod);
    if (pod == nullptr || !pod->hasNode()) continue;
    member.node = pod->spec.nodeName;
    member.zone = zoneOf(nodes[member.node]);
    if (readsNodes && member.obstacle == Obstacle::None) member.obstacle = obstacleOf(nodes[member.node]);
  }
  index();
}

Symbol Fleet::absentNode() const {
  for (const FleetPod& pod : pods_) {
    if (pod.obstacle == Obstacle::NodeAbsent) return pod.node;
  }
  return {};
}

void Fleet::grow(std::size_t count) {
  std::unordered_map<Symbol, std::size_t> onNode;
  std::unordered_map<Symbol, std::size_t> inZone;
  for (const Ordinal pod : schedulable_) {
    ++onNode[pods_[pod].node];
    ++inZone[pods_[pod].zone];
  }
  const auto crowding = [&](const UsableNode& node) { return std::pair(inZone[node.zone], onNode[node.name]); };
  for (std::size_t added = 0; added < count; ++added) {
    const auto emptiest = std::min_element(usableNodes_.begin(), usableNodes_.end(),
                                           [&](const auto& a, const auto& b) { return crowding(a) < crowding(b); });
    const UsableNode node = emptiest != usableNodes_.end() ? *emptiest : UsableNode{};
    ++onNode[node.name];
    ++inZone[node.zone];
    pods_.push_back({podName(pods_.size()), node.name, node.zone});
  }
  index();
}

Symbol Fleet::podName(Ordinal pod) const { return Symbol(concat(object_->metadata.name, '-', pod)); }

void Fleet::index() {
  schedulable_.clear();
  for (Ordinal pod = 0; pod < pods_.size(); ++pod) {
    if (isSchedulable(pod)) schedulable_.push_back(pod);
  }
  std::unordered_set<Symbol> zones;
  for (const UsableNode& node : usableNodes_) zones.insert(node.zone);
  byPod_ = groupBy(*this, &FleetPod::name, schedulable_.size());
  byNode_ = groupBy(*this, &FleetPod::node, usableNodes_.size());
  byZone_ = groupBy(*this, &FleetPod::zone, zones.size());
}

}  // namespace ksched::knative

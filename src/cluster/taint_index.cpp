#include "cluster/taint_index.h"

#include "base/hash.h"

namespace ksched {

TaintIndex::TaintIndex(const Cluster& cluster) : cluster_(cluster) {
  cluster.allNodes().forEach([this](NodeId node) { add(node); });
}

void TaintIndex::update(const Delta& change) {
  if (!change.node) return;
  const auto* before = api::as<api::Node>(change.before);
  const auto* after = api::as<api::Node>(change.after);
  if (before != nullptr && after != nullptr && before->spec.taints == after->spec.taints) return;
  if (before != nullptr) std::erase(groups_[groupOf(change.node)].nodes, change.node);
  if (after != nullptr) add(change.node);
}

void TaintIndex::add(NodeId node) {
  const SharedList<api::Taint>& taints = cluster_.node(node).spec.taints;
  std::uint64_t hash = 0;
  for (const api::Taint& taint : taints) hash = mix(mix(hash, taint.key.hash()), taint.value.hash());
  auto [entry, end] = groupsByHash_.equal_range(hash);
  while (entry != end && groups_[entry->second].taints != taints) ++entry;
  if (entry == end) {
    entry = groupsByHash_.emplace(hash, groups_.size());
    groups_.push_back({taints});
  }
  groupOf_.resize(cluster_.nodeSlots());
  groupOf_[node.index()] = entry->second;
  groups_[entry->second].nodes.push_back(node);
}

NodeSet TaintIndex::nodesTolerating(const std::vector<api::Toleration>& tolerations) const {
  NodeSet nodes = cluster_.allNodes();
  for (const Group& group : groups_) {
    if (group.nodes.empty() || firstBlockingTaint(*group.taints, tolerations, cluster_.release()) == nullptr) continue;
    for (const NodeId node : group.nodes) nodes.erase(node);
  }
  return nodes;
}

const api::Taint* firstBlockingTaint(const std::vector<api::Taint>& taints,
                                     const std::vector<api::Toleration>& tolerations, const release::Release& release) {
  for (const api::Taint& taint : taints) {
    if (api::blocks(taint, tolerations, release)) return &taint;
  }
  return nullptr;
}

}  // namespace ksched

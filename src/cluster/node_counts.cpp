#include "cluster/node_counts.h"

namespace ksched {

void NodeCounts::add(NodeId node, std::int32_t amount) {
  const auto [position, added] = positions_.try_emplace(node, entries_.size());
  if (added) entries_.push_back({node, 0});
  Entry& entry = entries_[position->second];
  entry.count += amount;
  if (entry.count != 0) return;
  entry = entries_.back();
  positions_[entry.node] = position->second;
  entries_.pop_back();
  positions_.erase(position);
}

}  // namespace ksched

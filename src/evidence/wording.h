#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "api/node.h"
#include "cluster/cluster.h"
#include "evidence/evidence.h"

// Phrases that causes and explanations share.
namespace ksched {

// "4760m", "894Mi", "8Gi": rounded down, so that free room is never overstated.
std::string amountText(Symbol resource, std::int64_t amount);

// "wk-1, wk-2, wk-3 and 7 more".
std::string nodeNames(const Cluster& cluster, std::span<const NodeId> nodes);
// The names of one or two nodes, or else "7 nodes".
std::string namesOrCount(const Cluster& cluster, std::span<const NodeId> nodes);

// "only wk-4", "240 nodes": what a rule leaves.
std::string onlyNodes(const Cluster& cluster, std::span<const NodeId> nodes);

// "shop/web-0", followed by "(terminating)", "(nominated)" or "(not started)" if it holds room without using it.
std::string holderName(const api::Pod& pod);

// "zone" and "node" for the well-known keys, and any other key as it is.
std::string domainNoun(Symbol topologyKey);

struct ValueCount {
  Symbol value;
  std::size_t count = 0;
};
// The distinct `value`s of obstacles, commonest first.
std::vector<ValueCount> countValues(Obstacles obstacles);
// The distinct values that nodes have for a label, in order.
std::vector<std::string> labelValues(const Cluster& cluster, std::span<const NodeId> nodes, Symbol key);

// What a node's condition of that type says, as a sentence; empty if it has no message.
std::string conditionSentence(const api::Node& node, std::string_view type);

// Another program's words in quotes, on one line, and cut if they are long.
std::string quoting(std::string_view words);

}  // namespace ksched

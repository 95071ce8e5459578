#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "actors/actor.h"
#include "analysis/rehearsal/aftermath.h"
#include "cluster/cluster.h"
#include "cluster/ids.h"

namespace ksched::analysis {

// The nodes that share a value of one label.
struct Domain {
  std::string name;
  std::vector<NodeId> nodes;
};

// `key` is "node", "zone" or a node label. In the order of their names. Throws InputError if no node has the label.
std::vector<Domain> domainsBy(const Cluster& cluster, std::string_view key);

// Both leave the cluster as it was.

// Loses each domain in turn, from the same start, on every core. The worst comes first.
std::vector<Aftermath> loseEach(const actors::Settings& world, Cluster& cluster, const std::vector<Domain>& domains);

// Drains one domain after another, as an upgrade does, and ends with the one at which that stalls. Each node pool first
// gets `surge` spare nodes.
std::vector<Aftermath> drainEach(const actors::Settings& world, Cluster& cluster, const std::vector<Domain>& domains,
                                 std::int64_t surge);

}  // namespace ksched::analysis

#pragma once

#include <algorithm>
#include <vector>

#include "cluster/cluster.h"

namespace ksched {

// The order in which pods are listed.
struct ByPodKey {
  const Cluster& cluster;

  bool operator()(PodId a, PodId b) const { return api::ByKey()(cluster.pod(a).key(), cluster.pod(b).key()); }
};

inline void sortByKey(const Cluster& cluster, std::vector<PodId>& pods) {
  std::sort(pods.begin(), pods.end(), ByPodKey{cluster});
}

// Oldest first, as pending pods reach the queue.
inline void sortByArrival(const Cluster& cluster, std::vector<PodId>& pods) {
  std::sort(pods.begin(), pods.end(),
            [&](PodId a, PodId b) { return api::arrivesBefore(cluster.pod(a), cluster.pod(b)); });
}

inline std::vector<api::NamespacedName> sortedKeys(const Cluster& cluster, const std::vector<PodId>& pods) {
  std::vector<api::NamespacedName> keys;
  keys.reserve(pods.size());
  for (const PodId pod : pods) keys.push_back(cluster.pod(pod).key());
  std::sort(keys.begin(), keys.end(), api::ByKey());
  return keys;
}

}  // namespace ksched

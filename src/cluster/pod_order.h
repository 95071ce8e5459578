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

}  // namespace ksched

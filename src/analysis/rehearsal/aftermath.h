#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "actors/actor.h"
#include "api/object.h"
#include "base/input_error.h"
#include "base/symbol.h"
#include "cluster/cluster.h"
#include "cluster/ids.h"
#include "outcome/outcome.h"

namespace ksched::analysis {

// What becomes of the pods of some nodes that are lost or drained.
struct Aftermath {
  struct Displaced {
    api::NamespacedName pod;
    std::string workload;      // "Deployment shop/web"
    Symbol node;               // where it runs again; empty if it is stranded
    std::string why;           // if it is
    api::ObjectMeta metadata;  // its namespace and labels
  };

  std::string domain;  // "north-a"
  std::size_t nodes = 0;
  std::vector<Displaced> pods;
  bool stalls = false;  // a budget keeps the drain from ending
  bool partial = false;

  std::size_t stranded() const {
    return static_cast<std::size_t>(std::ranges::count(pods, Symbol(), &Displaced::node));
  }
};

// Settles the cluster, in which those nodes have just been lost or drained and `waiting` pods displaced. Pods that were
// pending before take no part. Returns the Outcome of that run too.
Aftermath settleAfter(const actors::Settings& world, Cluster& cluster, std::vector<PodId> waiting,
                      outcome::Outcome& run);

}  // namespace ksched::analysis

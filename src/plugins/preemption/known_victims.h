#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "api/pod.h"
#include "base/symbol.h"
#include "cluster/cluster.h"
#include "cluster/edit.h"
#include "cluster/ids.h"
#include "framework/cycle.h"
#include "framework/trial.h"
#include "plugins/preemption/node_memo.h"
#include "plugins/preemption/victims.h"

namespace ksched::plugins {

// The victims that the last preemptor found on each node. Its replicas would find the same while the node's pods stay.
class KnownVictims final : public Index {
 public:
  explicit KnownVictims(const Cluster& cluster) : cluster_(cluster), known_(cluster) {}
  void update(const Delta& change) override;

  // Forgets them all, unless the cycle's pod is a replica of the last.
  void startOn(const Cycle& cycle) const;
  // As selectVictims().
  Victims on(const Cycle& cycle, Trial& trial, NodeId node) const;

 private:
  const Cluster& cluster_;
  mutable std::shared_ptr<const api::Pod> preemptor_;
  mutable std::vector<Symbol> filters_;
  mutable NodeMemo<Victims> known_;
};

}  // namespace ksched::plugins

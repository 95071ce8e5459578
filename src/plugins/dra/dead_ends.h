#pragma once

#include <memory>
#include <vector>

#include "plugins/dra/search_plan.h"

namespace ksched::plugins::dra {

// The nodes on which claims like these have found no devices. Replicas repeat their claims, and a search that failed
// fails again as long as devices are only taken.
class DeadEnds final : public Index {
 public:
  explicit DeadEnds(const Cluster& /*cluster*/) {}
  void update(const Delta& change) override;

  // For the caller to read and add to, until the next Edit.
  std::shared_ptr<NodeSet> of(const Plan& plan) const;

 private:
  struct Entry {
    std::vector<Shared<api::DeviceClaim>> claims;
    std::shared_ptr<NodeSet> nodes;
  };

  mutable std::vector<Entry> entries_;  // the most recently used first
};

}  // namespace ksched::plugins::dra

#pragma once

#include <vector>

#include "cluster/cluster.h"

namespace ksched {

// Remembers the Edits that the cluster takes while it lasts. Those of a Transaction that has ended leave no trace.
class Watch {
 public:
  using Position = std::size_t;

  explicit Watch(Cluster& cluster) : cluster_(cluster) { ++cluster_.openTransactions_; }
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;
  ~Watch() {
    if (--cluster_.openTransactions_ == 0) cluster_.undoLog_ = {};
  }

  Position position() const { return cluster_.undoLog_.size(); }
  bool changedSince(Position then) const;
  // One for each object, from how it was then to how it is now, in the order of their first changes.
  std::vector<Delta> since(Position then) const;

 private:
  Cluster& cluster_;
};

}  // namespace ksched

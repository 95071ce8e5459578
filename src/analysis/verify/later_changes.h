#pragma once

#include <optional>
#include <string>
#include <unordered_map>

#include "analysis/verify/verification.h"
#include "cluster/cluster.h"

namespace ksched::analysis {

// The changes that a snapshot dates, as reasons for a scheduler's record to be out of date.
class LaterChanges {
 public:
  struct Dated {
    std::optional<Time> at;  // unset: none is known
    std::string what;
  };

  explicit LaterChanges(const Cluster& cluster) : cluster_(cluster) {}

  // A change since the record that could turn it into the computed answer: "node n3 joined at ...". Empty if none.
  std::string explaining(const api::Pod& pod, const Verification& verification);

 private:
  // The newest of each sort. Finding them is a pass over the cluster, made only once some answer differs.
  struct Newest {
    Dated nodeJoinedOrLeft;
    Dated nodeChanged;
    Dated podBound;
    std::unordered_map<Symbol, Dated> nodeOpened;  // by node: a change that may let a pod onto it
  };

  const Newest& newest();
  void readNodes(Newest& found) const;
  void readNodeEvents(Newest& found) const;
  void readBinds(Newest& found) const;
  Dated ownObjectCreated(const api::Pod& pod) const;
  std::string ownState(const api::Pod& pod, const Verification& verification) const;

  const Cluster& cluster_;
  std::optional<Newest> newest_;
};

}  // namespace ksched::analysis

#pragma once

#include <optional>
#include <vector>

#include "api/disruption_budget.h"
#include "api/service.h"
#include "cluster/anchors.h"
#include "cluster/cluster.h"

namespace ksched {

// Which Services and disruption budgets select a pod, in the order of their names.
class PodSelectors final : public Index {
 public:
  explicit PodSelectors(const Cluster& cluster) : cluster_(cluster) {}
  void update(const Delta& change) override;

  std::vector<const api::Service*> services(const api::Pod& pod) const;
  // An empty selector selects every pod here; whether that counts is for the caller.
  std::vector<const api::PodDisruptionBudget*> budgets(const api::Pod& pod) const;

 private:
  template <class T>
  struct Filed {
    std::vector<const T*> objects;
    std::vector<api::PodTerm> terms;
    AnchorMap byAnchor;
  };

  template <class T>
  std::vector<const T*> selecting(std::optional<Filed<T>>& filed, const api::Pod& pod) const;

  const Cluster& cluster_;
  mutable std::optional<Filed<api::Service>> services_;
  mutable std::optional<Filed<api::PodDisruptionBudget>> budgets_;
};

}  // namespace ksched

#pragma once

#include <unordered_map>
#include <vector>

#include "api/object.h"
#include "outcome/pod_outcome.h"

namespace ksched::actors {

// The latest entry of each pod, over all the turns of all the schedulers.
class Record {
 public:
  // A pod keeps its `firstMessage`.
  void add(std::vector<outcome::PodOutcome> entries);
  // Null if no scheduler has seen the pod.
  outcome::PodOutcome* find(api::NamespacedName pod);
  std::vector<api::NamespacedName> withResult(outcome::Result result) const;
  void forget(api::NamespacedName pod);
  // In the order of their keys. The record is spent.
  std::vector<outcome::PodOutcome> take();

 private:
  void index();

  std::vector<outcome::PodOutcome> entries_;  // a forgotten one has no key
  // Most runs have one turn, and never build it.
  std::unordered_map<api::NamespacedName, std::size_t> places_;
  bool indexed_ = false;
};

}  // namespace ksched::actors

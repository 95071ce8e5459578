#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "api/pod_term.h"

namespace ksched {

// A fact about a pod, hashed: its namespace, one of its labels, or that it is a pod at all. Filing pods and terms
// under anchors finds the few that may match each other without a pass over all of them.
using Anchor = std::uint64_t;

std::vector<Anchor> anchorsOf(Symbol ns, const api::Labels& labels);

// Numbers filed under anchors.
class AnchorMap {
 public:
  void add(std::span<const Anchor> anchors, std::uint32_t item);
  // Ascending, each once.
  std::vector<std::uint32_t> find(std::span<const Anchor> anchors) const;
  // Anchors of which every pod that all the terms select has one; of the possible sets, that with the fewest items
  // here.
  std::vector<Anchor> narrowest(std::span<const api::PodTerm> terms) const;
  void clear() { items_.clear(); }

 private:
  std::size_t count(std::span<const Anchor> anchors) const;

  std::unordered_map<Anchor, std::vector<std::uint32_t>> items_;
};

}  // namespace ksched

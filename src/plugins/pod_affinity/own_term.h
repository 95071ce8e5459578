#pragma once

#include <cstddef>
#include <string>

#include "evidence/proposal.h"
#include "framework/cycle.h"

namespace ksched::plugins {

// One required pod affinity or anti-affinity term of the cycle's pod, and the ways to loosen it.
struct OwnTerm {
  const Cycle& cycle;
  bool anti;
  std::size_t index;

  const api::PodAffinityTerm& term() const;
  std::string selectorText() const;

  Proposal softened() const;
  Proposal byNode() const;
  Proposal lookingIn(Symbol ns) const;
  void proposeOwnRevisionOnly(Proposals& out) const;
};

}  // namespace ksched::plugins

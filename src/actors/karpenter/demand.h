#pragma once

#include <string>
#include <vector>

#include "actors/karpenter/requirements.h"
#include "api/host_port.h"
#include "api/pod.h"
#include "api/resource_list.h"
#include "api/taint.h"
#include "base/symbol.h"
#include "cluster/cluster.h"
#include "cluster/resources.h"
#include "release/release.h"

// A pod as Karpenter reads it.
namespace ksched::karpenter {

struct Demand {
  Demand(const Cluster& cluster, const api::Pod& original, bool heedsPreferences);

  // Gives up one wish, and says whether there was any. Karpenter takes each for a rule until then.
  bool relax(bool mayToleratePreference);

  api::Pod pod;
  api::ResourceList requests;
  Resources amounts;
  std::vector<api::HostPort> ports;
  Requirements strict;                // the node selector and the first required term
  Requirements wanted;                // and the heaviest preferred term
  std::vector<Requirements> volumes;  // alternatives; never none

 private:
  void readAffinity();
};

// The node selector with each required term in turn.
std::vector<Requirements> alternativesOf(const api::PodSpec& spec);

struct Flaw {
  std::string message;  // Karpenter's; empty if it takes the pod
  bool hasEvent = true;
  Symbol label;  // that the pod must not select, if that is the flaw
};

// Why Karpenter leaves the pod out of its pass.
Flaw flawOf(const Cluster& cluster, const api::Pod& pod);

// Of every effect.
std::vector<api::Taint> untolerated(const std::vector<api::Taint>& taints, const api::Pod& pod,
                                    const release::Release& release);

}  // namespace ksched::karpenter

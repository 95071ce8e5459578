#pragma once

#include <vector>

#include "evidence/proposal.h"
#include "framework/cycle.h"

// The pods that are in the way of the cycle's pod, and how to get them off their node.
namespace ksched::plugins {

// Whether it holds room without running: terminating, nominated, or bound and not started.
bool isIdle(const api::Pod& pod);

// The node's pods, and those nominated for it that the cycle's pod must leave room for; in the order of their keys.
std::vector<PodId> holdersOn(const Cycle& cycle, NodeId node);

// Whether stopping it costs no more than a restart, and its disruption budgets allow that.
bool mayBeRestarted(const Cluster& cluster, const api::Pod& pod);
// Whether a fix may take it off its node.
bool canLeave(const Cycle& cycle, const api::Pod& other);
// Proposes to take all these pods off their node, each in the mildest way, unless one of them has to stay.
// `share` is how much of the node they take, from 0 to 1; a proposal with a smaller one is tried first.
void proposeVacating(const Cycle& cycle, const std::vector<PodId>& pods, double share, Proposals& out);

}  // namespace ksched::plugins

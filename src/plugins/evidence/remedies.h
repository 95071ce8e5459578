#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "framework/cycle.h"
#include "framework/proposal.h"

// Proposals, and parts of them, that several causes share.
namespace ksched::plugins {

// Whether `other` is a replica of the same Deployment as `pod`, made from another template.
bool isOfOtherRevision(const api::Pod& other, const api::Pod& pod);

// Whether it holds room without running: terminating, nominated, or bound and not started.
bool isIdle(const api::Pod& pod);

// The node's pods, and those nominated for it that the cycle's pod must leave room for; in the order of their keys.
std::vector<PodId> holdersOn(const Cycle& cycle, NodeId node);

// Whether a fix may take it off its node.
bool canLeave(const Cycle& cycle, const api::Pod& other);
// Proposes to take all these pods off their node, each in the mildest way, unless one of them has to stay.
void proposeVacating(const Cycle& cycle, const std::vector<PodId>& pods, double size, Proposals& out);

// The candidate that `typed` is a slip for, if any. gen-3 is none for gen-5, nor north-d for north-a: they are
// siblings.
Symbol meantBy(Symbol typed, std::vector<std::string> candidates);

// A label's key as one step of a JSON patch's path.
std::string pathStep(Symbol key);
std::string jsonStrings(const std::vector<Symbol>& values);

// Whether the kubelet or a cloud sets the label or taint, so that users must not.
bool isSystemKey(Symbol key);

}  // namespace ksched::plugins

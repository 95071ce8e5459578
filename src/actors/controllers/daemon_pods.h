#pragma once

#include "api/node.h"
#include "api/pod.h"
#include "release/release.h"

// What a DaemonSet adds to the pods of its template.
namespace ksched::controllers {

// For the conditions of a node, and its cordon.
void addDaemonTolerations(api::PodSpec& spec);

// Replaces the required node affinity by the node's name.
void pinToNode(api::Pod& pod, Symbol node);
// The node that the pod is on or is pinned to; empty if neither.
Symbol daemonNodeOf(const api::Pod& pod);

// Whether a DaemonSet with pods of this spec wants one on the node. A pod that is there already bears more.
bool daemonRunsOn(const api::PodSpec& spec, const api::Node& node, bool alreadyThere, const release::Release& release);

}  // namespace ksched::controllers

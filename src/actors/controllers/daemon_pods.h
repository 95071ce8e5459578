#pragma once

#include "api/pod.h"

// What a DaemonSet adds to the pods of its template.
namespace ksched::controllers {

// For the conditions of a node, and its cordon.
void addDaemonTolerations(api::PodSpec& spec);

// Replaces the required node affinity by the node's name.
void pinToNode(api::Pod& pod, Symbol node);
// The node that the pod is on or is pinned to; empty if neither.
Symbol daemonNodeOf(const api::Pod& pod);

}  // namespace ksched::controllers

#pragma once

#include <string>
#include <string_view>

#include "api/node.h"
#include "api/pod.h"
#include "base/symbol.h"

// What well-known taints, labels, gates and marks of ownership mean. conventions.cpp has the tables.
namespace ksched::api {

enum class TaintRole : std::uint8_t {
  Chosen,  // by an administrator, to set nodes aside
  ControlPlane,
  Unwell,    // the node is down, or short of something
  Starting,  // some agent has yet to prepare the node
  Leaving,   // an autoscaler or the cloud is about to remove it
  Cordon,
  OnePodOnly,  // the provider made the node for one pod
};

struct TaintMeaning {
  TaintRole role = TaintRole::Chosen;
  std::string_view condition;  // of the node, behind the taint
  std::string_view remedy;     // what ends it; a sentence

  // The node needs a repair, and no pod should tolerate that.
  bool isFault() const { return role == TaintRole::Unwell || role == TaintRole::Starting; }
  // It tells the state of one machine, and not of its pool.
  bool passes() const {
    return role != TaintRole::Chosen && role != TaintRole::ControlPlane && role != TaintRole::OnePodOnly;
  }
};

TaintMeaning meaningOfTaint(Symbol key);

bool isControlPlane(const Node& node);
bool isForOnePod(const Node& node);
// Its kubelet is not heard from.
bool isDown(const Node& node);

// Who sets the node label, such as "Karpenter"; empty for one that users set.
std::string_view ownerOfLabel(Symbol key);
// Another value means another machine, on which the pod's image may not run.
bool isPlatformLabel(Symbol key);
// A value of such a label. They look alike, but arm64 is no slip for amd64.
bool isPlatform(Symbol value);
// The node's pool or group, by the label of its provider; empty if it has none.
Symbol poolOf(const Node& node);
Symbol zoneOf(const Node& node);

enum class Provider : std::uint8_t { Unknown, Eks, Gke, Aks };
Provider providerOf(const Node& node);

// The controller that sets and lifts the scheduling gate; empty if we know none.
std::string_view ownerOfGate(Symbol name);

// Why deleting the running pod is more than a restart, such as "has local data"; empty if it is not.
std::string_view whyItMustStay(const Pod& pod);

// A sentence on the tool or operator that would undo a change to the object; empty if there is none.
std::string whoWouldUndo(const Object& object);

}  // namespace ksched::api

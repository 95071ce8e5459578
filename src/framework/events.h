#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "framework/cycle.h"

namespace ksched {

// What happened to an object, as a set of bits: the real ActionType.
using Actions = std::uint16_t;

namespace action {
constexpr Actions kAdd = 1U << 0;
constexpr Actions kDelete = 1U << 1;
constexpr Actions kAllocatable = 1U << 2;       // nodes
constexpr Actions kLabel = 1U << 3;             // nodes and pods
constexpr Actions kTaint = 1U << 4;             // nodes; an uncordon too
constexpr Actions kCondition = 1U << 5;         // nodes
constexpr Actions kAnnotation = 1U << 6;        // nodes
constexpr Actions kDeclaredFeatures = 1U << 7;  // nodes
constexpr Actions kScaleDown = 1U << 8;         // pods
constexpr Actions kToleration = 1U << 9;        // pods
constexpr Actions kGatesGone = 1U << 10;        // pods
constexpr Actions kGeneratedClaim = 1U << 11;   // pods
constexpr Actions kOther = 1U << 12;            // pods: none of the above
constexpr Actions kAll = (1U << 13) - 1;
constexpr Actions kUpdate = kAll & ~(kAdd | kDelete);
}  // namespace action

// "Node/Add", "Node/Taint": one name for each bit, and "Node/Update" for all updates together.
std::vector<std::string> eventNames(const api::Kind& kind, Actions actions);

// A change, put to a plugin on behalf of a waiting pod that it rejected. Replicas are asked about once, so the answer
// may depend on the pod's name only through its claims, or through isAboutSelf().
struct Offer : Context {
  Offer(const Context& context, PodId id, const Delta& offered)
      : Context(context), release(cluster.release()), podId(id), pod(cluster.pod(id)), change(offered) {}

  const release::Release& release;
  PodId podId;
  const api::Pod& pod;
  const Delta& change;  // a bind has no `before`, and a pod that frees its room no `after`

  // Null for a creation.
  template <class T>
  const T* before() const {
    return api::as<T>(change.before);
  }
  // Null for a deletion.
  template <class T>
  const T* after() const {
    return api::as<T>(change.after);
  }
  // The newer of the two.
  template <class T>
  const T& object() const {
    return *api::as<T>(change.object());
  }
  bool isAboutSelf() const { return change.pod == podId; }
};

// A QueueingHint.
struct Hint {
  std::string_view rule;  // completes "it requeues the pod if ...", for the reader of a replay
  std::function<bool(const Offer&)> requeues;
};

// Events that may help a pod. With no hint, or with hints switched off, each of them requeues it.
struct Registration {
  const api::Kind* kind = nullptr;
  Actions actions = 0;
  Hint hint;
};

}  // namespace ksched

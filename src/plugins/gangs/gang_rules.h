#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <variant>

#include "base/lists.h"
#include "cluster/gangs.h"
#include "framework/cycle.h"

// What the gang plugins have in common.
namespace ksched::plugins {

inline Status gangRefusal(std::string reason) { return {Code::UnschedulableAndUnresolvable, std::move(reason)}; }

inline PermitResult waitAtPermit(Duration timeout) { return {Status(Code::Wait), timeout}; }

// Why the profile's scheduler would not try a pending member.
enum class Holdup : std::uint8_t { None, Terminating, OtherScheduler, Gated };

inline Holdup holdupOf(const Profile& profile, const api::Pod& member) {
  if (member.terminating()) return Holdup::Terminating;
  if (!contains(profile.allSchedulerNames, member.schedulerName())) return Holdup::OtherScheduler;
  return member.spec.schedulingGates.empty() ? Holdup::None : Holdup::Gated;
}

inline void allowWaiters(const Gang& gang, Effects& effects) {
  effects.allow.insert(effects.allow.end(), gang.waiting.begin(), gang.waiting.end());
}

inline void activateSiblings(const Cycle& cycle, const Gang& gang, Effects& effects) {
  for (const PodId id : gang.members) {
    if (id != cycle.podId && !cycle.cluster.nodeOf(id)) effects.activate.push_back(id);
  }
}

// A plugin's state as the cycle's earlier steps left it, whose Edits are not yet applied. Null if there is none.
template <class State>
const State* currentState(const Effects& effects, const State* stored, api::NamespacedName key) {
  for (auto edit = effects.edits.rbegin(); edit != effects.edits.rend(); ++edit) {
    const auto* put = std::get_if<Put>(&*edit);
    const State* state = put != nullptr ? api::as<State>(put->object) : nullptr;
    if (state != nullptr && state->key() == key) return state;
  }
  return stored;
}

template <class State, class Modify>
void reviseState(Effects& effects, const State* stored, api::NamespacedName key, Modify change) {
  const State* current = currentState(effects, stored, key);
  effects.edits.emplace_back(edited(current != nullptr ? *current : State(), [&](State& state) {
    state.metadata.ns = key.ns;
    state.metadata.name = key.name;
    change(state);
  }));
}

template <class Modify>
void reviseMemory(const Gang& gang, Effects& effects, Modify change) {
  reviseState(effects, gang.memory, gang.key, change);
}

}  // namespace ksched::plugins

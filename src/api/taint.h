#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/symbol.h"
#include "base/time.h"
#include "release/release.h"

namespace ksched::api {

// `None` is for devices only.
enum class TaintEffect : std::uint8_t { Unset, NoSchedule, PreferNoSchedule, NoExecute, None };
constexpr std::array<std::string_view, 5> namesOf(TaintEffect) {
  return {"", "NoSchedule", "PreferNoSchedule", "NoExecute", "None"};
}

struct Taint {
  Symbol key;
  Symbol value;
  TaintEffect effect = TaintEffect::Unset;
  std::optional<Time> timeAdded;  // no part of its identity

  bool blocksScheduling() const { return effect == TaintEffect::NoSchedule || effect == TaintEffect::NoExecute; }
  bool operator==(const Taint& other) const {
    return key == other.key && value == other.value && effect == other.effect;
  }
};

enum class TolerationOperator : std::uint8_t { Unset, Equal, Exists, Lt, Gt };
constexpr std::array<std::string_view, 5> namesOf(TolerationOperator) { return {"", "Equal", "Exists", "Lt", "Gt"}; }

struct Toleration {
  Symbol key;
  TolerationOperator op = TolerationOperator::Unset;  // `operator`
  Symbol value;
  TaintEffect effect = TaintEffect::Unset;
  std::optional<std::int64_t> tolerationSeconds;

  bool operator==(const Toleration&) const = default;
};

// Lt and Gt compare only numbers in canonical form: no plus sign, no leading zero.
std::optional<std::int64_t> canonicalInteger(Symbol text);

bool tolerates(const std::vector<Toleration>& tolerations, const Taint& taint, const release::Release& release);
// Whether the taint keeps a pod with these tolerations from being scheduled.
bool blocks(const Taint& taint, const std::vector<Toleration>& tolerations, const release::Release& release);

// What a pod must tolerate to run on a cordoned node.
Taint cordonTaint();
bool toleratesCordon(const std::vector<Toleration>& tolerations, const release::Release& release);

// "key=value:Effect", as kubectl writes it.
std::string toString(const Taint& taint);

}  // namespace ksched::api

#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "release/gates.h"

// The words in which the tables of this folder say where something holds.
namespace ksched::release {

enum class Behaviour : std::uint8_t;  // release/behaviour.h

struct Setting {
  Version version;
  const Gates& gates;
  GateNames gatesAsked;  // so a gate is modelled exactly when a row names it
};

struct Rule {
  std::function<bool(Setting&)> holds;
};

// "1.34" is 1.34.0 and later.
Rule since(std::string_view version);
Rule before(std::string_view version);
// "1.29.0", or all of "1.29".
Rule only(std::string_view version);
// "1.29.11" is that patch and the later ones of 1.29.
Rule backportedTo(std::string_view version);
Rule gate(std::string_view name);

Rule operator|(const Rule& a, const Rule& b);
Rule operator&(const Rule& a, const Rule& b);
Rule operator!(const Rule& rule);

struct BehaviourRow {
  Behaviour behaviour;
  Rule rule;
};

const std::vector<BehaviourRow>& behaviourRows();

}  // namespace ksched::release

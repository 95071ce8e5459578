#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/symbol.h"
#include "doc/writer.h"

namespace ksched::outcome {

// From the most hopeful to the least.
enum class Growth : std::uint8_t { NewNode, InFlight, Refused, Ignored };
constexpr std::array<std::string_view, 4> namesOf(Growth) { return {"NewNode", "InFlight", "Refused", "Ignored"}; }

// What an autoscaler does about a pod that the scheduler has rejected.
struct ScaleUp {
  std::string_view by;
  Growth result = Growth::Ignored;
  bool partial = false;
  Symbol pool;
  std::string newNode;  // a key of the Outcome's newNodes
  Symbol nodeClaim;
  Symbol node;
  std::string message;
  std::string_view reason;
  std::vector<Symbol> candidates;
  std::map<Symbol, std::vector<std::string>, ByText> refusals;

  bool bringsNode() const { return result == Growth::NewNode || result == Growth::InFlight; }
};

void writeScaleUp(doc::Writer& out, const ScaleUp& scaleUp);

}  // namespace ksched::outcome

#include "framework/events.h"

#include <array>
#include <cstddef>

#include "base/text.h"

namespace ksched {

std::vector<std::string> eventNames(const api::Kind& kind, Actions actions) {
  static constexpr std::array<std::string_view, 13> kBitNames = {
      "Add",        "Delete",           "Allocatable", "Label",      "Taint",     "Condition",
      "Annotation", "DeclaredFeatures", "ScaleDown",   "Toleration", "GatesGone", "GeneratedClaim",
      "Other"};
  const bool everyUpdate = (actions & action::kUpdate) == action::kUpdate;
  const unsigned single = everyUpdate ? actions & (action::kAdd | action::kDelete) : actions;
  std::vector<std::string> names;
  for (std::size_t bit = 0; bit < kBitNames.size(); ++bit) {
    if ((single >> bit & 1U) != 0) names.push_back(concat(kind.name, '/', kBitNames[bit]));
  }
  if (everyUpdate) names.push_back(concat(kind.name, "/Update"));
  return names;
}

}  // namespace ksched

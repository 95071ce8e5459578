#pragma once

#include <string_view>

#include "commands/diff.h"
#include "outcome/outcome.h"

// Computed Outcomes as the Trees that `diff` compares. In full detail one pod's Tree is as large as the cluster, so
// what cannot differ is left out.
namespace ksched::commands {

// Of "namespace/name".
api::NamespacedName keyFrom(std::string_view text);

// `statedPods` is the `pods` of an expected file. Other pods keep their keys alone.
doc::Tree statedPart(const outcome::Outcome& outcome, const doc::Tree& statedPods);

// Both lose what they say alike about single nodes.
Sides sidesOfWorlds(outcome::Outcome& before, outcome::Outcome& after);

}  // namespace ksched::commands

#pragma once

#include <map>
#include <string>
#include <string_view>

#include "diff/compare.h"
#include "outcome/outcome.h"

// Computed Outcomes as the Trees that `diff` compares. In full detail one pod's Tree is as large as the cluster, so
// what cannot differ is left out.
namespace ksched::commands {

struct Sides {
  doc::Tree expected;
  doc::Tree actual;
};

// `statedPods` is the `pods` of an expected file. Other pods keep their keys alone.
doc::Tree statedPart(const outcome::Outcome& outcome, const doc::Tree& statedPods);

// Pods that are diagnosed as another one is, in both worlds, as replicas are. Each key leads to that other pod's.
using Twins = std::map<std::string, std::string>;

// Both lose what they say alike about single nodes. With `twins`, only diagnoses and rejections will be compared, and
// the twins go there in place of the Trees.
Sides sidesOfWorlds(outcome::Outcome& before, outcome::Outcome& after, Twins* twins);

// Each puts the twins back. The comparison then points into `twins`.
void addTwins(diff::Comparison& pods, const Twins& twins);
doc::Tree withTwins(doc::Tree outcome, const Twins& twins);

}  // namespace ksched::commands

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "api/selector.h"

namespace ksched::api {

struct NodeSelectorTerm {
  std::vector<Requirement> matchExpressions;
  std::vector<Requirement> matchFields;

  bool empty() const { return matchExpressions.empty() && matchFields.empty(); }
  // An empty term matches nothing, and so does one that the scheduler cannot parse. With an empty `nodeName`,
  // matchFields always passes, as it does for a volume's affinity.
  bool matches(Symbol nodeName, const Labels& labels) const;
  bool operator==(const NodeSelectorTerm&) const = default;
};

// Matches a node if any term does.
struct NodeSelector {
  std::vector<NodeSelectorTerm> nodeSelectorTerms;

  bool matches(Symbol nodeName, const Labels& labels) const;
  bool operator==(const NodeSelector&) const = default;
};

struct PreferredSchedulingTerm {
  std::int32_t weight = 0;
  NodeSelectorTerm preference;

  bool operator==(const PreferredSchedulingTerm&) const = default;
};

// Why the scheduler cannot parse the term, in its words; each error's field starts with `path`.
std::vector<std::string> parseErrors(const NodeSelectorTerm& term, const std::string& path);

// Whether a node of that name passes one entry of matchFields.
bool acceptsName(const Requirement& field, Symbol nodeName);

std::string toString(const NodeSelectorTerm& term);
std::string toString(const NodeSelector& selector);

}  // namespace ksched::api

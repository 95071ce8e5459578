#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "api/symbol_map.h"

namespace ksched::api {

enum class SelectorOperator : std::uint8_t { In, NotIn, Exists, DoesNotExist, Gt, Lt };
constexpr std::array<std::string_view, 6> namesOf(SelectorOperator) {
  return {"In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"};
}

struct Requirement {
  Symbol key;
  SelectorOperator op = SelectorOperator::In;  // `operator`
  std::vector<Symbol> values;

  // `value` is null where the label is absent.
  bool accepts(const Symbol* value) const;
  bool matches(const Labels& labels) const { return accepts(labels.find(key)); }
  bool operator==(const Requirement&) const = default;
};

// An empty selector matches everything. Where the API allows none at all, which matches nothing, it is optional.
struct LabelSelector {
  Labels matchLabels;
  std::vector<Requirement> matchExpressions;

  bool empty() const { return matchLabels.empty() && matchExpressions.empty(); }
  bool matches(const Labels& labels) const;
  bool operator==(const LabelSelector&) const = default;
};

inline bool matches(const std::optional<LabelSelector>& selector, const Labels& labels) {
  return selector && selector->matches(labels);
}
bool containsAll(const Labels& labels, const Labels& wanted);

std::uint64_t hashOf(const Labels& labels);
std::uint64_t hashOf(const LabelSelector& selector);

// In kubectl's syntax: "app=web,tier in (a,b),!canary".
std::string toString(const Labels& labels);
std::string toString(const Requirement& requirement);
std::string toString(const LabelSelector& selector);

// The values that every `In` requirement for the key lists; unset if there is no such requirement.
inline std::optional<std::vector<Symbol>> listedValues(const std::vector<Requirement>& requirements, Symbol key) {
  std::optional<std::vector<Symbol>> common;
  for (const Requirement& requirement : requirements) {
    if (requirement.key != key || requirement.op != SelectorOperator::In) continue;
    if (!common) common = requirement.values;
    std::erase_if(*common, [&requirement](Symbol value) { return !requirement.accepts(&value); });
  }
  return common;
}

}  // namespace ksched::api

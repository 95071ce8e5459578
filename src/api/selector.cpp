#include "api/selector.h"

#include <algorithm>

#include "base/hash.h"
#include "base/lists.h"
#include "base/phrases.h"
#include "base/text.h"

namespace ksched::api {

bool Requirement::accepts(const Symbol* value) const {
  const auto listed = [&] { return value != nullptr && contains(values, *value); };
  switch (op) {
    case SelectorOperator::In:
      return listed();
    case SelectorOperator::NotIn:
      return !listed();
    case SelectorOperator::Exists:
      return value != nullptr;
    case SelectorOperator::DoesNotExist:
      return value == nullptr;
    case SelectorOperator::Gt:
    case SelectorOperator::Lt:
      break;
  }
  if (value == nullptr || values.size() != 1) return false;
  const std::optional<std::int64_t> actual = parseInteger(value->text());
  const std::optional<std::int64_t> bound = parseInteger(values[0].text());
  return actual && bound && (op == SelectorOperator::Gt ? *actual > *bound : *actual < *bound);
}

bool containsAll(const Labels& labels, const Labels& wanted) {
  return std::all_of(wanted.begin(), wanted.end(), [&](const Labels::Entry& label) {
    const Symbol* value = labels.find(label.first);
    return value != nullptr && *value == label.second;
  });
}

bool LabelSelector::matches(const Labels& labels) const {
  return containsAll(labels, matchLabels) &&
         std::all_of(matchExpressions.begin(), matchExpressions.end(),
                     [&](const Requirement& requirement) { return requirement.matches(labels); });
}

std::uint64_t hashOf(const Labels& labels) {
  std::uint64_t hash = 0;
  for (const auto& [key, value] : labels) hash = mix(hash, 31 * key.hash() + value.hash());
  return hash;
}

std::uint64_t hashOf(const LabelSelector& selector) {
  std::uint64_t hash = hashOf(selector.matchLabels);
  for (const Requirement& requirement : selector.matchExpressions) {
    hash = mix(hash, requirement.key.hash() + static_cast<std::uint64_t>(requirement.op));
    for (const Symbol value : requirement.values) hash = mix(hash, value.hash());
  }
  return hash;
}

std::string toString(const Labels& labels) {
  std::vector<std::string> parts;
  for (const auto& [key, value] : labels) parts.push_back(concat(key, '=', value));
  return join(parts, ",");
}

std::string toString(const Requirement& requirement) {
  const std::string values = join(requirement.values, ",");
  const bool single = requirement.values.size() == 1;
  switch (requirement.op) {
    case SelectorOperator::In:
      return single ? concat(requirement.key, '=', values) : concat(requirement.key, " in (", values, ')');
    case SelectorOperator::NotIn:
      return single ? concat(requirement.key, "!=", values) : concat(requirement.key, " notin (", values, ')');
    case SelectorOperator::Exists:
      return requirement.key.str();
    case SelectorOperator::DoesNotExist:
      return concat('!', requirement.key);
    case SelectorOperator::Gt:
    case SelectorOperator::Lt:
      break;
  }
  return concat(requirement.key, requirement.op == SelectorOperator::Gt ? '>' : '<', values);
}

std::string toString(const LabelSelector& selector) {
  std::vector<std::string> parts;
  if (!selector.matchLabels.empty()) parts.push_back(toString(selector.matchLabels));
  for (const Requirement& requirement : selector.matchExpressions) parts.push_back(toString(requirement));
  return join(parts, ",");
}

}  // namespace ksched::api

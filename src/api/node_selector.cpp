#include "api/node_selector.h"

#include <algorithm>

#include "api/field_error.h"
#include "api/well_known.h"
#include "base/text.h"

namespace ksched::api {
namespace {

bool isComparison(const Requirement& requirement) {
  return requirement.op == SelectorOperator::Gt || requirement.op == SelectorOperator::Lt;
}

bool isSetTest(const Requirement& requirement) {
  return requirement.op == SelectorOperator::In || requirement.op == SelectorOperator::NotIn;
}

// Empty if the number of values suits the operator.
std::string_view valueCountError(const Requirement& requirement) {
  const std::size_t count = requirement.values.size();
  if (isComparison(requirement)) return count == 1 ? "" : "for 'Gt', 'Lt' operators, exactly one value is required";
  if (isSetTest(requirement)) return count > 0 ? "" : "for 'in', 'notin' operators, values set can't be empty";
  return count == 0 ? "" : "values set must be empty for exists and does not exist";
}

bool isWellFormed(const Requirement& requirement) {
  return valueCountError(requirement).empty() &&
         std::all_of(requirement.values.begin(), requirement.values.end(),
                     [](Symbol value) { return labelValueFaults(value.text()).empty(); });
}

std::string invalidValues(std::string_view path, const std::vector<Symbol>& values, std::string_view detail) {
  const std::string json = values.empty() ? "null" : concat("[\"", join(values, R"(",")"), "\"]");
  return invalidPrintedValue(path, json, detail);
}

}  // namespace

bool acceptsName(const Requirement& field, Symbol nodeName) {
  const Symbol actual = field.key == kNodeNameField ? nodeName : Symbol();
  return isSetTest(field) && field.values.size() == 1 && field.accepts(&actual);
}

bool NodeSelectorTerm::matches(Symbol nodeName, const Labels& labels) const {
  const auto labelPasses = [&](const Requirement& wanted) { return wanted.matches(labels) && isWellFormed(wanted); };
  const auto fieldPasses = [&](const Requirement& field) { return nodeName.empty() || acceptsName(field, nodeName); };
  return !empty() && std::all_of(matchExpressions.begin(), matchExpressions.end(), labelPasses) &&
         std::all_of(matchFields.begin(), matchFields.end(), fieldPasses);
}

bool NodeSelector::matches(Symbol nodeName, const Labels& labels) const {
  return std::any_of(nodeSelectorTerms.begin(), nodeSelectorTerms.end(),
                     [&](const NodeSelectorTerm& term) { return term.matches(nodeName, labels); });
}

std::vector<std::string> parseErrors(const NodeSelectorTerm& term, const std::string& path) {
  std::vector<std::string> errors;
  for (std::size_t i = 0; i < term.matchExpressions.size(); ++i) {
    const Requirement& requirement = term.matchExpressions[i];
    const auto field = [&] { return concat(path, ".matchExpressions[", i, "].values"); };
    for (const std::string& fault : labelKeyFaults(requirement.key.text())) {
      errors.push_back(invalidValue(concat(path, ".matchExpressions[", i, "].key"), requirement.key.text(), fault));
    }
    if (const std::string_view error = valueCountError(requirement); !error.empty()) {
      errors.push_back(invalidValues(field(), requirement.values, error));
    }
    for (std::size_t k = 0; k < requirement.values.size(); ++k) {
      const std::string_view value = requirement.values[k].text();
      if (isComparison(requirement) && !parseInteger(value)) {
        errors.push_back(invalidValue(concat(field(), '[', k, ']'), value,
                                      "for 'Gt', 'Lt' operators, the value must be an integer"));
      }
      if (const std::vector<std::string> faults = labelValueFaults(value); !faults.empty()) {
        errors.push_back(invalidValue(concat(field(), '[', k, "][", requirement.key, ']'), value, join(faults, "; ")));
      }
    }
  }
  for (std::size_t i = 0; i < term.matchFields.size(); ++i) {
    const Requirement& field = term.matchFields[i];
    if (!isSetTest(field)) {
      errors.push_back(
          unsupportedValue(concat(path, ".matchFields[", i, "].operator"), nameOf(field.op), {"In", "NotIn"}));
    } else if (field.values.size() != 1) {
      errors.push_back(
          invalidValues(concat(path, ".matchFields[", i, "].values"), field.values, "must have one element"));
    }
  }
  return errors;
}

std::string toString(const NodeSelectorTerm& term) {
  std::vector<std::string> parts;
  for (const auto* list : {&term.matchExpressions, &term.matchFields}) {
    for (const Requirement& requirement : *list) parts.push_back(toString(requirement));
  }
  return join(parts, ",");
}

std::string toString(const NodeSelector& selector) {
  std::vector<std::string> terms;
  terms.reserve(selector.nodeSelectorTerms.size());
  for (const NodeSelectorTerm& term : selector.nodeSelectorTerms) terms.push_back(toString(term));
  return join(terms, " or ");
}

}  // namespace ksched::api

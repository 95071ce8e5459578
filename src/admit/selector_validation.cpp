#include "admit/selector_validation.h"

#include <cstdint>

#include "api/field_error.h"
#include "api/well_known.h"
#include "base/text.h"

namespace ksched::admit {
namespace {

constexpr std::string_view kBadOperator = "not a valid selector operator";

// Only a selector of nodes may compare numbers.
enum class Selects : std::uint8_t { Nodes, Others };

void validateRequirements(const std::vector<api::Requirement>& requirements, Selects selects, const std::string& path,
                          Faults& out) {
  using enum api::SelectorOperator;
  for (std::size_t i = 0; i < requirements.size(); ++i) {
    const auto& [key, op, values] = requirements[i];
    const std::string field = concat(path, ".matchExpressions[", i, "].");
    if ((op == In || op == NotIn) && values.empty()) {
      out.push_back(api::requiredValue(field + "values", "must be specified when `operator` is 'In' or 'NotIn'"));
    } else if ((op == Exists || op == DoesNotExist) && !values.empty()) {
      out.push_back(
          api::forbiddenField(field + "values", "may not be specified when `operator` is 'Exists' or 'DoesNotExist'"));
    } else if ((op == Gt || op == Lt) && selects != Selects::Nodes) {
      out.push_back(api::invalidValue(field + "operator", nameOf(op), kBadOperator));
    } else if ((op == Gt || op == Lt) && values.size() != 1) {
      out.push_back(
          api::requiredValue(field + "values", "must be specified single value when `operator` is 'Lt' or 'Gt'"));
    }
    validateKey(key, field + "key", out);
  }
}

}  // namespace

void validateKey(Symbol key, std::string_view path, Faults& out) {
  for (const auto& fault : api::labelKeyFaults(key.text())) out.push_back(api::invalidValue(path, key.text(), fault));
}

void validateValue(Symbol value, std::string_view path, Faults& out) {
  for (const auto& fault : api::labelValueFaults(value.text()))
    out.push_back(api::invalidValue(path, value.text(), fault));
}

void validateLabels(const api::Labels& labels, std::string_view path, Faults& out) {
  for (const auto& [key, value] : labels) {
    validateKey(key, path, out);
    validateValue(value, path, out);
  }
}

void validateSelector(const api::LabelSelector& selector, const std::string& path, Faults& out) {
  validateLabels(selector.matchLabels, path + ".matchLabels", out);
  validateRequirements(selector.matchExpressions, Selects::Others, path, out);
  validateValues(selector.matchExpressions, path, out);
}

void validateValues(const std::vector<api::Requirement>& requirements, const std::string& path, Faults& out) {
  for (std::size_t i = 0; i < requirements.size(); ++i) {
    for (std::size_t k = 0; k < requirements[i].values.size(); ++k) {
      validateValue(requirements[i].values[k], concat(path, ".matchExpressions[", i, "].values[", k, ']'), out);
    }
  }
}

void validateNodeTerm(const api::NodeSelectorTerm& term, const std::string& path, Faults& out) {
  validateRequirements(term.matchExpressions, Selects::Nodes, path, out);
  for (std::size_t i = 0; i < term.matchFields.size(); ++i) {
    const api::Requirement& one = term.matchFields[i];
    const std::string field = concat(path, ".matchFields[", i, "].");
    if (one.op != api::SelectorOperator::In && one.op != api::SelectorOperator::NotIn) {
      out.push_back(api::invalidValue(field + "operator", nameOf(one.op), kBadOperator));
    } else if (one.values.size() != 1) {
      out.push_back(api::requiredValue(
          field + "values", "must be only one value when `operator` is 'In' or 'NotIn' for node field selector"));
    }
    if (one.key != api::kNodeNameField)
      out.push_back(api::invalidValue(field + "key", one.key.text(), "not a valid field selector key"));
  }
}

}  // namespace ksched::admit

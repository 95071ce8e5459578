#include "apiserver/selector_validation.h"

#include <vector>

#include "api/field_error.h"
#include "api/well_known.h"
#include "base/text.h"

namespace ksched::apiserver {
namespace {

constexpr std::string_view kBadOperator = "not a valid selector operator";

// Only a selector of nodes may compare numbers.
enum class Selects : std::uint8_t { Nodes, Others };

void addInvalid(Symbol value, const std::vector<std::string>& reasons, std::string_view path, Faults& out) {
  for (const std::string& reason : reasons) out.push_back(api::invalidValue(path, value.text(), reason));
}

void validateValue(Symbol value, std::string_view path, Faults& out) {
  addInvalid(value, api::labelValueFaults(value.text()), path, out);
}

void validateRequirements(const std::vector<api::Requirement>& requirements, Selects selects, Values allowed,
                          const std::string& path, Faults& out) {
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
    for (std::size_t k = 0; allowed == Values::OfLabels && k < values.size(); ++k)
      validateValue(values[k], concat(field, "values[", k, ']'), out);
  }
}

}  // namespace

void validateKey(Symbol key, std::string_view path, Faults& out) {
  addInvalid(key, api::labelKeyFaults(key.text()), path, out);
}

void validateNamespace(Symbol name, std::string_view path, Faults& out) {
  addInvalid(name, api::namespaceFaults(name.text()), path, out);
}

void validateLabels(const api::Labels& labels, std::string_view path, Faults& out) {
  for (const auto& [key, value] : labels) {
    validateKey(key, path, out);
    validateValue(value, path, out);
  }
}

void validateSelector(const api::LabelSelector& selector, const std::string& path, Faults& out) {
  validateLabels(selector.matchLabels, path + ".matchLabels", out);
  validateRequirements(selector.matchExpressions, Selects::Others, Values::OfLabels, path, out);
}

void validateNodeTerm(const api::NodeSelectorTerm& term, Values values, const std::string& path, Faults& out) {
  validateRequirements(term.matchExpressions, Selects::Nodes, values, path, out);
  for (std::size_t i = 0; i < term.matchFields.size(); ++i) {
    const api::Requirement& one = term.matchFields[i];
    const std::string field = concat(path, ".matchFields[", i, "].");
    if (one.op != api::SelectorOperator::In && one.op != api::SelectorOperator::NotIn) {
      out.push_back(api::invalidValue(field + "operator", nameOf(one.op), kBadOperator));
    } else if (one.values.size() != 1) {
      out.push_back(api::requiredValue(
          field + "values", "must be only one value when `operator` is 'In' or 'NotIn' for node field selector"));
    }
    if (one.key != api::kNodeNameField) {
      out.push_back(api::invalidValue(field + "key", one.key.text(), "not a valid field selector key"));
      continue;
    }
    for (std::size_t k = 0; k < one.values.size(); ++k)
      addInvalid(one.values[k], api::subdomainFaults(one.values[k].text()), concat(field, "values[", k, ']'), out);
  }
}

}  // namespace ksched::apiserver

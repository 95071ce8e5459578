#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "admit/validation.h"
#include "api/node_selector.h"

namespace ksched::admit {

// Each adds what the API server has against the field at `path`.
void validateKey(Symbol key, std::string_view path, Faults& out);
void validateValue(Symbol value, std::string_view path, Faults& out);
void validateLabels(const api::Labels& labels, std::string_view path, Faults& out);
void validateSelector(const api::LabelSelector& selector, const std::string& path, Faults& out);

// Leaves out the values of matchExpressions, which are not always checked.
void validateNodeTerm(const api::NodeSelectorTerm& term, const std::string& path, Faults& out);
// `path` is that of the term or selector that has these matchExpressions.
void validateValues(const std::vector<api::Requirement>& requirements, const std::string& path, Faults& out);

}  // namespace ksched::admit

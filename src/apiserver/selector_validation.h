#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "api/node_selector.h"
#include "apiserver/validation.h"

namespace ksched::apiserver {

// A node affinity's values need not always be valid label values.
enum class Values : std::uint8_t { Any, OfLabels };

// Each adds what the API server has against the field at `path`.
void validateKey(Symbol key, std::string_view path, Faults& out);
void validateNamespace(Symbol name, std::string_view path, Faults& out);
void validateLabels(const api::Labels& labels, std::string_view path, Faults& out);
void validateSelector(const api::LabelSelector& selector, const std::string& path, Faults& out);
void validateNodeTerm(const api::NodeSelectorTerm& term, Values values, const std::string& path, Faults& out);

}  // namespace ksched::apiserver

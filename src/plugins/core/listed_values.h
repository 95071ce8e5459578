#pragma once

#include <optional>
#include <vector>

#include "api/selector.h"

namespace ksched::plugins {

// The values that every `In` requirement for the key lists; unset if there is no such requirement.
inline std::optional<std::vector<Symbol>> listedValues(const std::vector<api::Requirement>& requirements, Symbol key) {
  std::optional<std::vector<Symbol>> common;
  for (const api::Requirement& requirement : requirements) {
    if (requirement.key != key || requirement.op != api::SelectorOperator::In) continue;
    if (!common) common = requirement.values;
    std::erase_if(*common, [&requirement](Symbol value) { return !requirement.accepts(&value); });
  }
  return common;
}

}  // namespace ksched::plugins

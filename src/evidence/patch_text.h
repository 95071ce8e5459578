#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/symbol.h"

// The texts in a PodPatch's operations.
namespace ksched {

// A key as one step of a JSON patch's path.
std::string pathStep(Symbol key);

// ["a","b"].
std::string jsonStrings(const std::vector<Symbol>& values);

// The path of a pod's "required" or "preferred" terms of pod affinity or anti-affinity.
std::string termListPath(bool anti, std::string_view list);

}  // namespace ksched

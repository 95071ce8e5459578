#pragma once

#include <string>
#include <vector>

#include "base/symbol.h"

// The texts in a PodPatch's operations.
namespace ksched::plugins {

// A key as one step of a JSON patch's path.
std::string pathStep(Symbol key);

// ["a","b"].
std::string jsonStrings(const std::vector<Symbol>& values);

}  // namespace ksched::plugins

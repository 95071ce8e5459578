#pragma once

#include <string>
#include <string_view>

#include "framework/plugin.h"

namespace ksched::plugins {

// The error of a plugin that runs without its Pre step. Each words its start in its own way.
inline std::string missingState(std::string_view verb, std::string_view step, const Plugin& plugin) {
  return concat(verb, " \"", step, plugin.name, "\" from cycleState: not found");
}

}  // namespace ksched::plugins

#pragma once

#include <string_view>

#include "api/object.h"

namespace ksched::commands {

// Of "namespace/name", or of a name alone: the inverse of toString().
inline api::NamespacedName keyFrom(std::string_view text) {
  const std::size_t slash = text.find('/');
  if (slash == std::string_view::npos) return {.name = Symbol(text)};
  return {Symbol(text.substr(0, slash)), Symbol(text.substr(slash + 1))};
}

}  // namespace ksched::commands

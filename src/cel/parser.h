#pragma once

#include <string_view>

#include "cel/expression.h"

namespace ksched::cel {

// Resolves every name and expands the macros; it checks no types. Throws NotModelled.
Expression parse(std::string_view source);

}  // namespace ksched::cel

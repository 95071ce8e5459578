#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "doc/tree.h"

namespace ksched::doc {

// `text`, edited so that its document number `index` reads as `wanted`. Comments, order, quoting and line endings stay
// wherever the value does, and JSON stays JSON. Throws InputError, naming the file as `name`, if that cannot be done.
std::string rewritten(std::string_view text, std::string_view name, std::size_t index, const Tree& wanted);

}  // namespace ksched::doc

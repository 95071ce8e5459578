#pragma once

#include "diff/shape.h"

namespace ksched::diff {

// Every field of an Outcome. Validation, comparison, the JSON Schema and the manual all come from it.
const Shape& outcomeShape();

}  // namespace ksched::diff

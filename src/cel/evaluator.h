#pragma once

#include "cel/expression.h"

namespace ksched::cel {

// The result may be an Error. Throws NotModelled.
Value evaluate(const Expression& root, Value device);

}  // namespace ksched::cel

#pragma once

#include "api/devices.h"
#include "cel/value.h"

namespace ksched::cel {

// The variable `device`. It refers to its argument and copies nothing until it is read.
Value deviceValue(Symbol driver, const api::Device& device);

}  // namespace ksched::cel

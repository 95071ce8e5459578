#pragma once

#include "api/devices.h"
#include "load/codec.h"

namespace ksched::load {

// Classes and claims both hold selectors. It is compiled in device_kinds.cpp.
template <>
const Codec& codecOf<api::DeviceSelector>();

}  // namespace ksched::load

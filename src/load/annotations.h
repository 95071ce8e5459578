#pragma once

#include "load/codec.h"

namespace ksched::load {

// Of a Shared<api::Labels>. It writes only the annotations that bear on scheduling, and reads only those unless the
// Decoder keeps all.
const Codec& annotationsCodec();

}  // namespace ksched::load

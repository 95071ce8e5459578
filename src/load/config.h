#pragma once

#include "api/config.h"
#include "doc/tree.h"

namespace ksched::load {

// Throws InputError for what no release could decode. Other mistakes are kept in the result.
api::SchedulerConfig decodeConfig(const doc::Tree& document);

}  // namespace ksched::load

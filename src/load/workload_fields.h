#pragma once

#include "api/workloads.h"
#include "load/codec.h"
#include "load/fields.h"

namespace ksched::load {

// Defined with the built-in workloads, and shared with the custom ones.
Fields<api::UpdateStrategy> fieldsOf(Of<api::UpdateStrategy>);

}  // namespace ksched::load

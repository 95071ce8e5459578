#pragma once

#include "doc/writer.h"

namespace ksched::diff {

// The JSON Schema of an Outcome, and of an expected file.
void writeOutcomeSchema(doc::Writer& out);

}  // namespace ksched::diff

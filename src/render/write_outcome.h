#pragma once

#include "doc/writer.h"
#include "outcome/outcome.h"
#include "render/write_parts.h"

// The kschedctl/v1 Outcome. src/diff/outcome_shape.cpp lists the same fields.
namespace ksched::render {

void writeOutcome(doc::Writer& out, const outcome::Outcome& outcome);
doc::Tree toTree(const outcome::Outcome& outcome);

}  // namespace ksched::render

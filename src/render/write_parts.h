#pragma once

#include <string_view>
#include <vector>

#include "doc/writer.h"
#include "outcome/outcome.h"

// What several documents, or entries of one, have in common. Each writes members of an open object, and leaves out what
// is empty.
namespace ksched::render {

void writeKind(doc::Writer& out, std::string_view kind);
void writeBasis(doc::Writer& out, const outcome::Basis& basis);
void writeWarnings(doc::Writer& out, const Warnings& warnings);

}  // namespace ksched::render

#pragma once

#include <string_view>
#include <vector>

#include "doc/writer.h"
#include "outcome/outcome.h"

// The kschedctl/v1 Outcome. src/diff/shape.cpp lists the same fields.
namespace ksched::render {

void writeOutcome(doc::Writer& out, const outcome::Outcome& outcome);
doc::Tree toTree(const outcome::Outcome& outcome);

// Each writes members of an open object, and leaves out what is empty.
void writeKind(doc::Writer& out, std::string_view kind);
void writeBasis(doc::Writer& out, const outcome::Basis& basis);
void writeWarnings(doc::Writer& out, const Warnings& warnings);
void writeFixes(doc::Writer& out, const std::vector<outcome::Fix>& fixes);
void writeVPods(doc::Writer& out, const outcome::VReplicaOutcome& all);
void writePodGroups(doc::Writer& out, const std::vector<outcome::PodGroupOutcome>& groups);

template <class Value>
void fieldUnlessEmpty(doc::Writer& out, std::string_view name, const Value& value) {
  if (!value.empty()) out.field(name, value);
}

}  // namespace ksched::render

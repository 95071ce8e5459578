#pragma once

#include <string>

#include "diff/compare.h"
#include "doc/writer.h"
#include "page/page.h"
#include "render/diff_context.h"

namespace ksched::render {

// "412 of 900 pods differ, in 2 ways (- before.yaml, + after.yaml)".
std::string headlineOf(const diff::Comparison& comparison, const DiffContext& context);

// "differs in result and message".
std::string summaryOf(const diff::Entry& entry);

// Changed verdicts come first, and equal changes print once. Only `wide` output grows with the cluster.
void printDifferences(Page& page, const diff::Comparison& comparison, const DiffContext& context, bool wide);

// Writes `compared`, `differing` and `differences` into an open object.
void writeDifferences(doc::Writer& out, const diff::Comparison& comparison);

}  // namespace ksched::render

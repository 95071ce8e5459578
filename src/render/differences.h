#pragma once

#include <functional>
#include <string>
#include <vector>

#include "diff/compare.h"
#include "doc/writer.h"
#include "render/page.h"

namespace ksched::render {

// What the text needs besides the differences. Each function may answer with nothing.
struct DiffContext {
  std::string expectedName;
  std::string actualName;
  diff::View view = diff::View::Outcome;
  bool comparesWorlds = false;
  std::function<std::string(const diff::Entry&)> workloadOf;
  // Why an expected entry may be absent.
  std::function<std::string(const diff::Entry&)> whyAbsent;
  // "pool=web", if these nodes are all that have the label.
  std::function<std::string(const std::vector<std::string>& nodes)> labelOf;
};

// "412 of 900 pods differ, in 2 ways (- before.yaml, + after.yaml)".
std::string headlineOf(const diff::Comparison& comparison, const DiffContext& context);

// "differs in result and message".
std::string summaryOf(const diff::Entry& entry);

// Changed verdicts come first, and equal changes print once. Only `wide` output grows with the cluster.
void printDifferences(Page& page, const diff::Comparison& comparison, const DiffContext& context, bool wide);

// Writes `compared`, `differing` and `differences` into an open object.
void writeDifferences(doc::Writer& out, const diff::Comparison& comparison);

}  // namespace ksched::render

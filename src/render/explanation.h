#pragma once

#include <vector>

#include "analysis/causes/node_checks.h"
#include "analysis/pods/explanation.h"
#include "evidence/evidence.h"
#include "outcome/outcome.h"
#include "page/page.h"

namespace ksched::render {

// "POD HEADLINE: CAUSE."
Text verdictOf(const analysis::Explanation& explanation);

// The verdict, how far to trust it, and the background.
void printVerdict(Page& page, const analysis::Explanation& explanation);
void printChart(Page& page, const Chart& chart);
void printBackground(Page& page, const Background& background);

// The funnel, or the scores of a pod that fits; then charts and preemption. `wide` adds the nearest nodes and every
// reason.
void printReasons(Page& page, const analysis::Explanation& explanation, bool wide);
// The release, and whether the answer agrees with the recorded one.
void printBasis(Page& page, const outcome::Basis& basis, const analysis::Explanation& explanation);
// The real message and each node's first rejection, from an outcome in full detail.
void printRawRejections(Page& page, const outcome::PodOutcome& pod);

void printNodeChecks(Page& page, Symbol node, const std::vector<analysis::FilterCheck>& checks);
void printMatrix(Page& page, const analysis::RejectionMatrix& matrix);

}  // namespace ksched::render

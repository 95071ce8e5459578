#pragma once

#include <string>
#include <vector>

#include "analysis/verify/verify.h"
#include "doc/writer.h"
#include "page/page.h"
#include "render/outcome_text.h"

namespace ksched::render {

using Verifications = std::vector<analysis::Verification>;

// "13 pending pods: 1 differs, 12 agreed."
std::string headlineOf(const Verifications& pods);

// The pods that did not simply agree, or all if `wide`.
void printVerifications(Page& page, const Verifications& pods, const WorkloadOf& workloadOf, bool wide);

// Writes `pods` into an open object.
void writeVerifications(doc::Writer& out, const Verifications& pods);

// Of the pods that differ.
std::string unifiedOf(const Verifications& pods);

}  // namespace ksched::render

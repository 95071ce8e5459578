#pragma once

#include "analysis/pods/triage.h"
#include "page/page.h"
#include "render/subjects.h"

namespace ksched::render {

// A line for each group, and for each workload that lacks pods; with `wide`, each group's verdict and its best fix.
void printTriage(Page& page, const analysis::Triage& triage, const Subjects& lacking, bool wide);

}  // namespace ksched::render

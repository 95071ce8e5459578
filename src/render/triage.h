#pragma once

#include "analysis/pods/triage.h"
#include "page/page.h"

namespace ksched::render {

// A line for each group; with `wide`, its verdict and its best fix.
void printTriage(Page& page, const analysis::Triage& triage, bool wide);

}  // namespace ksched::render

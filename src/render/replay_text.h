#pragma once

#include "outcome/outcome.h"
#include "page/page.h"

namespace ksched::render {

// Each pod's timeline, then the pods that were left waiting although they fitted.
void printReplay(Page& page, const outcome::Outcome& outcome, bool wide);

}  // namespace ksched::render

#pragma once

#include "analysis/pods/wakeups.h"
#include "page/page.h"

namespace ksched::render {

void printWakeups(Page& page, const analysis::Wakeups& wakeups);

}  // namespace ksched::render

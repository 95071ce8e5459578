#pragma once

#include "analysis/pods/wakeups.h"
#include "render/page.h"

namespace ksched::render {

void printWakeups(Page& page, const analysis::Wakeups& wakeups);

}  // namespace ksched::render

#pragma once

#include "page/page.h"
#include "render/diff_context.h"

namespace ksched::render {

// For `diff plugins`: all but the changes of `result`.
void printByPlugin(Page& page, const diff::Comparison& comparison, const DiffContext& context, bool wide);

}  // namespace ksched::render

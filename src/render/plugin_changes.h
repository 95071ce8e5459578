#pragma once

#include "render/diff_context.h"
#include "render/page.h"

namespace ksched::render {

// For `diff plugins`: all but the changes of `result`.
void printByPlugin(Page& page, const diff::Comparison& comparison, const DiffContext& context, bool wide);

}  // namespace ksched::render

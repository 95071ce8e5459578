#pragma once

#include "analysis/fixes/checked_fix.h"
#include "analysis/fixes/fix_search.h"
#include "page/page.h"

namespace ksched::render {

// "Best fix: ...", with its commands; or that none was found and how far the search went.
void printBestFix(Page& page, const analysis::Fixes& fixes, std::size_t indent = 0);
// The rest, numbered from 2.
void printOtherFixes(Page& page, const analysis::Fixes& fixes);

}  // namespace ksched::render

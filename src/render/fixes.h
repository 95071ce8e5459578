#pragma once

#include "analysis/fixes/fix_search.h"
#include "page/page.h"

namespace ksched::render {

// The numbered fixes with their commands, or that none was found and how far the search went.
void printFixes(Page& page, const analysis::Fixes& fixes);

// "May not be enough: shop/a and shop/b wait for the same room.", or nothing.
std::string rivalsWarning(const outcome::Fix& fix);

}  // namespace ksched::render

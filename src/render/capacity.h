#pragma once

#include <vector>

#include "doc/writer.h"
#include "outcome/capacity.h"
#include "outcome/outcome.h"
#include "page/page.h"

namespace ksched::render {

// `wide` lists every node.
void printCapacity(Page& page, const std::vector<outcome::Capacity>& all, const outcome::Basis& basis, bool wide);

// The kschedctl/v1 Capacity.
void writeCapacity(doc::Writer& out, const std::vector<outcome::Capacity>& all, const outcome::Basis& basis,
                   const Warnings& warnings);

}  // namespace ksched::render

#pragma once

#include <vector>

#include "doc/writer.h"
#include "outcome/podgroup_outcome.h"

namespace ksched::render {

// Writes `podGroups` into an open object, unless there are none.
void writePodGroups(doc::Writer& out, const std::vector<outcome::PodGroupOutcome>& groups);

}  // namespace ksched::render

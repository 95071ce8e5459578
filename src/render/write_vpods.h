#pragma once

#include "doc/writer.h"
#include "outcome/vpod_outcome.h"

namespace ksched::render {

// Writes `vpods` and `vpodScheduler` into an open object.
void writeVPods(doc::Writer& out, const outcome::VReplicaOutcome& all);

}  // namespace ksched::render

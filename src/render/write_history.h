#pragma once

#include "doc/writer.h"
#include "outcome/queue_history.h"

namespace ksched::render {

// The fields that a replay adds to a pod's entry.
void writeHistory(doc::Writer& out, const outcome::QueueHistory& history);

}  // namespace ksched::render

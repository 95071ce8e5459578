#pragma once

#include "actors/volcano/node_tests.h"
#include "actors/volcano/session.h"

// After pkg/scheduler/actions.
namespace ksched::volcano {

void allocate(Session& session, Plugins& plugins);
void backfill(Session& session, Plugins& plugins);
void preempt(Session& session, Plugins& plugins);
void reclaim(Session& session, Plugins& plugins);

}  // namespace ksched::volcano

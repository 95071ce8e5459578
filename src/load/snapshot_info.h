#pragma once

#include "api/snapshot.h"
#include "doc/tree.h"

// The first item of a saved snapshot: what is known of a cluster besides its objects.
namespace ksched::load {

doc::Tree snapshotInfoOf(const api::Snapshot& snapshot);

// Takes such items out of `objects`, and what they say into the other members.
void absorbSnapshotInfo(api::Snapshot& snapshot);

}  // namespace ksched::load

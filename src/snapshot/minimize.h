#pragma once

#include <functional>

#include "api/snapshot.h"

namespace ksched::snapshot {

using StillHolds = std::function<bool(const api::Snapshot&)>;

// Drops objects for as long as `holds`, until no single one can go. A node's pods go with it.
api::Snapshot minimize(api::Snapshot snapshot, const StillHolds& holds);

}  // namespace ksched::snapshot

#pragma once

#include "api/timeline.h"
#include "api/well_known.h"
#include "doc/tree.h"

namespace ksched::load {

// Reads a kschedctl/v1 Timeline. Bad input throws InputError.
api::Timeline decodeTimeline(doc::Tree document, Symbol defaultNamespace = api::kDefaultNamespace);

// Where a replay ends if nothing says: a while after the last event.
Duration usualEndOf(const api::Timeline& timeline);

}  // namespace ksched::load

#pragma once

#include <cstdint>

#include "api/snapshot.h"
#include "snapshot/pseudonyms.h"

namespace ksched::snapshot {

// A device selector that looks at part of a string, as startsWith() does, works only on the real words.
enum class DeviceWords : std::uint8_t { Rename, Keep };

struct Anonymized {
  api::Snapshot snapshot;
  Pseudonyms names;
};

// Renames every string but the API's own vocabulary, and leaves out Events and the messages of conditions.
Anonymized anonymize(const api::Snapshot& source, DeviceWords deviceWords);

}  // namespace ksched::snapshot

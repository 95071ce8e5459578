#pragma once

#include <cstdint>

#include "api/snapshot.h"
#include "snapshot/pseudonyms.h"

namespace ksched::snapshot {

// A device selector that looks at part of a string, as startsWith() does, works only on the real words. It can be
// replaced by one that looks for a mark on the devices that it selects.
enum class DeviceSelectors : std::uint8_t { Rename, Replace };

struct Anonymized {
  api::Snapshot snapshot;
  Pseudonyms names;

  // What became of "namespace/name".
  std::string renamedKey(std::string_view key);
};

// Renames every string but the API's own vocabulary, and leaves out Events and the messages of conditions.
Anonymized anonymize(const api::Snapshot& source, DeviceSelectors selectors);

}  // namespace ksched::snapshot

#pragma once

#include <cstdint>
#include <vector>

#include "doc/reader.h"

namespace ksched::load {

// Sorted hashes, one for each value of the pod template at the cursor, which stays where it is. A manifest's are among
// those of the template that the API server stores for it.
std::vector<std::uint64_t> templateDigest(doc::Reader& in);

}  // namespace ksched::load

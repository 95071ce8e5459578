#pragma once

#include <vector>

#include "base/symbol.h"
#include "doc/reader.h"

namespace ksched::load {

// An api::ControllerSpec::templateDigest of the pod template at the cursor, which stays where it is. A manifest's is
// that of the template which the API server stores for it.
std::vector<Symbol> templateDigest(doc::Reader& in);

}  // namespace ksched::load

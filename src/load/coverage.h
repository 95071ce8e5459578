#pragma once

#include <deque>
#include <vector>

#include "load/piece_decoder.h"

namespace ksched::load {

// What the lists of an input show of being whole, as api::Snapshot keeps it.
struct Coverage {
  std::vector<const api::Kind*> listedKinds;
  std::vector<const api::Kind*> cutKinds;
};

Coverage coverageOf(const std::deque<Batch>& batches);

}  // namespace ksched::load

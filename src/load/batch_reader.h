#pragma once

#include <deque>

#include "load/piece_decoder.h"
#include "load/piece_stream.h"

namespace ksched::load {

// Decodes every piece, on all cores. The batches, and which error is thrown, do not depend on the number of threads.
std::deque<Batch> readBatches(PieceStream& stream, const Options& options);

}  // namespace ksched::load

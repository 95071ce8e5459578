#include "load/batch_reader.h"

#include <algorithm>
#include <exception>
#include <mutex>
#include <utility>

#include "base/parallel.h"
#include "base/phrases.h"
#include "base/progress.h"
#include "base/text.h"

namespace ksched::load {
namespace {

constexpr std::size_t kBytesWorthThreads = 1U << 20;
constexpr std::size_t kMostObjects = 10'000'000;

// Threads take turns to cut the next piece, and decode side by side. Batches keep the order of the input.
class BatchReader {
 public:
  BatchReader(PieceStream& stream, const Options& options)
      : stream_(stream), options_(options), progress_("Loading", stream.totalBytes()) {}

  std::deque<Batch> readAll() {
    work(kBytesWorthThreads);  // a small input starts no thread
    if (!done_) parallelFor(threadCount(), [this](std::size_t, std::size_t) { work(SIZE_MAX); });
    if (failure_) std::rethrow_exception(failure_);
    std::erase_if(batches_, [](const Batch& batch) { return batch.provenance.turnedOutUnrelated(); });
    for (const Batch& batch : batches_) {
      if (batch.failure) std::rethrow_exception(batch.failure);
    }
    readPostponed();
    return std::move(batches_);
  }

 private:
  void work(std::size_t byteLimit) {
    PieceDecoder decoder(options_);
    doc::Piece piece;
    std::unique_lock lock(mutex_);
    for (std::size_t bytes = 0; bytes < byteLimit && !done_; bytes += piece.text.size()) {
      const std::size_t turn = batches_.size();
      try {
        done_ = !stream_.next(piece);
        if (done_) return;
        progress_.advance(stream_.bytesRead() - std::exchange(shownBytes_, stream_.bytesRead()));
        Batch& batch = batches_.emplace_back();
        const Provenance provenance = stream_.provenance();
        lock.unlock();
        batch = decoder.decode(piece, provenance);
        lock.lock();
        objects_ += std::max<std::size_t>(batch.objects.size(), 1);
        if (objects_ > kMostObjects) {
          throw InputError(concat("the input has more than ", counted(kMostObjects, "object")));
        }
      } catch (...) {
        if (!lock.owns_lock()) lock.lock();
        done_ = true;
        // The first error in the input wins, whichever thread meets it first.
        if (!failure_ || turn < failedTurn_) {
          failure_ = std::current_exception();
          failedTurn_ = turn;
        }
      }
    }
  }

  // Back to front, since a List's last piece tells the kind of the items in those before it.
  void readPostponed() {
    std::vector<std::pair<Batch*, ListType>> postponed;
    ListType list;
    for (auto batch = batches_.rbegin(); batch != batches_.rend(); ++batch) {
      if (!batch->continued) list = batch->list;
      if (batch->postponed) postponed.emplace_back(&*batch, list);
    }
    if (postponed.empty()) return;
    std::reverse(postponed.begin(), postponed.end());
    std::deque<PieceDecoder> decoders;
    while (decoders.size() < threadCount()) decoders.emplace_back(options_);
    parallelFor(postponed.size(), [&](std::size_t item, std::size_t worker) {
      auto& [batch, type] = postponed[item];
      *batch = decoders[worker].decodePostponed(*batch->postponed, type);
    });
  }

  PieceStream& stream_;
  const Options& options_;
  Progress progress_;
  std::mutex mutex_;
  std::deque<Batch> batches_;
  std::uint64_t shownBytes_ = 0;
  std::size_t objects_ = 0;
  bool done_ = false;
  std::exception_ptr failure_;
  std::size_t failedTurn_ = 0;
};

}  // namespace

std::deque<Batch> readBatches(PieceStream& stream, const Options& options) {
  return BatchReader(stream, options).readAll();
}

}  // namespace ksched::load

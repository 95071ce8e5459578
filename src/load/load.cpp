#include "load/load.h"

#include <algorithm>
#include <bit>
#include <deque>
#include <exception>
#include <iterator>
#include <map>
#include <mutex>
#include <unordered_map>
#include <utility>

#include "base/parallel.h"
#include "base/progress.h"
#include "base/text.h"
#include "load/coverage.h"
#include "load/piece_decoder.h"
#include "load/piece_stream.h"
#include "load/snapshot_info.h"

namespace ksched::load {
namespace {

constexpr std::size_t kBytesWorthThreads = 1U << 20;
constexpr std::size_t kMostObjects = 10'000'000;
constexpr std::size_t kMostWarnings = 20;

// Threads take turns to cut the next piece, and decode side by side. Batches keep the order of the input.
class BatchReader {
 public:
  BatchReader(PieceStream& stream, const Options& options, std::uint64_t totalBytes)
      : stream_(stream), options_(options), progress_("Loading", totalBytes) {}

  std::deque<Batch> readAll() {
    work(kBytesWorthThreads);
    if (!done_) parallelFor(threadCount(), [this](std::size_t, std::size_t) { work(SIZE_MAX); });
    if (failure_) std::rethrow_exception(failure_);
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
        const bool inNamedFile = stream_.inNamedFile();
        lock.unlock();
        batch = decoder.decode(piece, inNamedFile);
        lock.lock();
        objects_ += std::max<std::size_t>(batch.objects.size(), 1);
        if (objects_ > kMostObjects)
          throw InputError(concat("the input has more than ", counted(kMostObjects, "object")));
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
      *batch = decoders[worker].decode(*batch->postponed, true, &type);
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

// The API server would add five random letters.
void nameUnnamed(std::deque<Batch>& batches) {
  std::unordered_map<Symbol, std::size_t> counts;
  for (const Batch& batch : batches) {
    for (const auto& [object, prefix] : batch.unnamed) object->metadata.name = Symbol(concat(prefix, counts[prefix]++));
  }
}

// An object that comes again takes the place of the earlier one.
api::Snapshot distinctObjects(std::deque<Batch>& batches) {
  std::size_t total = 0;
  for (const Batch& batch : batches) total += batch.objects.size();
  struct Slot {
    std::uint32_t hash = 0;
    std::uint32_t position = 0;  // from 1
  };
  std::vector<Slot> slots(std::bit_ceil(2 * total + 1));
  std::vector<api::ObjectPtr> objects;
  objects.reserve(total);
  std::map<std::size_t, api::ObjectPtr> lastStored;  // by position, where a manifest came after it
  for (Batch& batch : batches) {
    for (std::shared_ptr<api::Object>& object : batch.objects) {
      const auto hash = static_cast<std::uint32_t>(std::hash<api::NamespacedName>()(object->key()));
      const auto isTwin = [&](const Slot& slot) {
        const api::ObjectPtr& other = objects[slot.position - 1];
        return slot.hash == hash && other->key() == object->key() && &other->kind() == &object->kind();
      };
      std::size_t at = hash & (slots.size() - 1);
      while (slots[at].position != 0 && !isTwin(slots[at])) at = (at + 1) & (slots.size() - 1);
      if (slots[at].position == 0) {
        objects.emplace_back();
        slots[at] = {hash, static_cast<std::uint32_t>(objects.size())};
      }
      const std::size_t position = slots[at].position - 1;
      if (objects[position] && objects[position]->stored && !object->stored) lastStored[position] = objects[position];
      objects[position] = std::move(object);
    }
  }
  api::Snapshot snapshot{.objects = std::move(objects)};
  for (auto& [position, stored] : lastStored) {
    if (!snapshot.objects[position]->stored) snapshot.replaced.push_back(std::move(stored));
  }
  return snapshot;
}

api::Snapshot readSnapshot(PieceStream& stream, const Options& options, std::uint64_t totalBytes) {
  std::deque<Batch> batches = BatchReader(stream, options, totalBytes).readAll();
  nameUnnamed(batches);
  Coverage coverage = coverageOf(batches);
  api::Snapshot snapshot = distinctObjects(batches);
  snapshot.listedKinds = std::move(coverage.listedKinds);
  snapshot.cutKinds = std::move(coverage.cutKinds);
  for (const Symbol file : stream.emptyFiles()) {
    if (batches.empty()) throw InputError({file}, "the file holds no objects");
    snapshot.warnings.push_back({"EmptyFile", concat(file, ": the file holds no objects")});
  }
  for (Batch& batch : batches) {
    std::move(batch.warnings.begin(), batch.warnings.end(), std::back_inserter(snapshot.warnings));
    if (!batch.serverVersion.empty()) snapshot.serverVersion = batch.serverVersion;
  }
  absorbSnapshotInfo(snapshot);
  if (const std::size_t count = snapshot.warnings.size(); count > kMostWarnings) {
    snapshot.warnings.resize(kMostWarnings);
    snapshot.warnings.push_back(
        {"MoreWarnings", concat("the input gave ", counted(count - kMostWarnings, "more warning"))});
  }
  return snapshot;
}

}  // namespace

api::Snapshot loadSnapshot(const std::vector<std::string>& paths, const Options& options) {
  std::vector<InputFile> files = listFiles(paths, options.recursive);
  std::uint64_t totalBytes = 0;
  for (const InputFile& file : files) totalBytes += file.size;
  PieceStream stream(std::move(files));
  return readSnapshot(stream, options, totalBytes);
}

api::Snapshot loadText(std::string_view text, std::string_view name, const Options& options) {
  PieceStream stream(doc::openText(text, name));
  return readSnapshot(stream, options, 0);
}

}  // namespace ksched::load

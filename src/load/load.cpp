#include "load/load.h"

#include <algorithm>
#include <bit>
#include <deque>
#include <iterator>
#include <map>
#include <unordered_map>
#include <utility>

#include "base/phrases.h"
#include "base/text.h"
#include "load/batch_reader.h"
#include "load/coverage.h"
#include "load/snapshot_info.h"

namespace ksched::load {
namespace {

constexpr std::size_t kMostWarnings = 20;

// The API server would add five random letters.
void nameUnnamed(std::deque<Batch>& batches) {
  std::unordered_map<Symbol, std::size_t> counts;
  for (const Batch& batch : batches) {
    for (const auto& [object, prefix] : batch.unnamed) object->metadata.name = Symbol(concat(prefix, counts[prefix]++));
  }
}

// Objects by kind, namespace and name. Open addressing: a node for each of a million pods would show in time and
// memory.
class DistinctObjects {
 public:
  explicit DistinctObjects(std::size_t most) : slots_(std::bit_ceil(2 * most + 1)) { objects_.reserve(most); }

  // An object that comes again takes the place of the earlier one.
  void add(api::ObjectPtr object) {
    const std::size_t position = positionFor(*object);
    api::ObjectPtr& held = objects_[position];
    if (held && held->stored && !object->stored) replaced_[position] = held;
    if (object->stored) replaced_.erase(position);
    held = std::move(object);
  }

  api::Snapshot take() && {
    api::Snapshot snapshot{.objects = std::move(objects_)};
    for (auto& [position, stored] : replaced_) snapshot.replaced.push_back(std::move(stored));
    return snapshot;
  }

 private:
  struct Slot {
    std::uint32_t hash = 0;
    std::uint32_t number = 0;  // the position plus 1; 0 in a free slot
  };

  // That of its twin, or a new one at the end.
  std::size_t positionFor(const api::Object& object) {
    const auto hash = static_cast<std::uint32_t>(std::hash<api::NamespacedName>()(object.key()));
    const std::size_t mask = slots_.size() - 1;
    std::size_t at = hash & mask;
    for (; slots_[at].number != 0; at = (at + 1) & mask) {
      if (slots_[at].hash != hash) continue;
      const std::size_t position = slots_[at].number - 1;
      if (objects_[position]->key() == object.key() && &objects_[position]->kind() == &object.kind()) return position;
    }
    objects_.emplace_back();
    slots_[at] = {hash, static_cast<std::uint32_t>(objects_.size())};
    return objects_.size() - 1;
  }

  std::vector<Slot> slots_;
  std::vector<api::ObjectPtr> objects_;
  std::map<std::size_t, api::ObjectPtr> replaced_;  // by the position of the manifest
};

api::Snapshot distinctObjects(std::deque<Batch>& batches) {
  std::size_t total = 0;
  for (const Batch& batch : batches) total += batch.objects.size();
  DistinctObjects distinct(total);
  for (Batch& batch : batches) {
    for (std::shared_ptr<api::Object>& object : batch.objects) distinct.add(std::move(object));
  }
  return std::move(distinct).take();
}

api::Snapshot readSnapshot(PieceStream& stream, const Options& options) {
  std::deque<Batch> batches = readBatches(stream, options);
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
  PieceStream stream(listFiles(paths, options.recursive));
  return readSnapshot(stream, options);
}

api::Snapshot loadText(std::string_view text, std::string_view name, const Options& options) {
  PieceStream stream(doc::openText(text, name));
  return readSnapshot(stream, options);
}

}  // namespace ksched::load

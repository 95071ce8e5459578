#include "load/load.h"

#include <algorithm>
#include <deque>
#include <iterator>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "api/node.h"
#include "api/pod.h"
#include "base/phrases.h"
#include "base/text.h"
#include "load/batch_reader.h"
#include "load/coverage.h"
#include "load/distinct_objects.h"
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

// `kubectl get deployment web -o yaml`, edited, is a manifest: kubectl applies it, uid and all.
void takeExportsAsManifests(std::deque<Batch>& batches) {
  if (std::ranges::all_of(batches, [](const Batch& batch) { return batch.loneWorkloads.empty(); })) return;
  std::unordered_set<Symbol> dumps;
  for (const Batch& batch : batches) {
    for (const std::shared_ptr<api::Object>& object : batch.objects) {
      const bool showsCluster = &object->kind() == &api::Pod::kKind || &object->kind() == &api::Node::kKind;
      if (showsCluster && object->stored) dumps.insert(object->origin.file);
    }
  }
  for (const Batch& batch : batches) {
    for (api::Object* workload : batch.loneWorkloads) {
      if (dumps.contains(workload->origin.file)) continue;
      workload->stored = false;
      workload->metadata.uid = {};
      workload->metadata.creationTimestamp.reset();
    }
  }
}

api::Snapshot distinctObjects(std::deque<Batch>& batches) {
  std::size_t total = 0;
  for (const Batch& batch : batches) total += batch.objects.size();
  DistinctObjects distinct(total);
  for (Batch& batch : batches) {
    for (std::shared_ptr<api::Object>& object : batch.objects) distinct.add(std::move(object));
  }
  api::Snapshot snapshot;
  std::move(distinct).moveInto(snapshot);
  return snapshot;
}

api::Snapshot readSnapshot(PieceStream& stream, const Options& options) {
  std::deque<Batch> batches = readBatches(stream, options);
  nameUnnamed(batches);
  takeExportsAsManifests(batches);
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
    std::ranges::move(batch.refusals, std::back_inserter(snapshot.refusals));
    snapshot.hasOtherManifests |= batch.hasOtherManifests;
    if (!batch.serverVersion.empty()) snapshot.serverVersion = batch.serverVersion;
  }
  stream.noteOmissions(snapshot);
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

void overlay(api::Snapshot& snapshot, const api::Snapshot& more) {
  DistinctObjects distinct(snapshot.objects.size() + more.objects.size());
  distinct.addAll(snapshot);
  distinct.addAll(more);
  std::move(distinct).moveInto(snapshot);
  snapshot.warnings.insert(snapshot.warnings.end(), more.warnings.begin(), more.warnings.end());
  snapshot.refusals.insert(snapshot.refusals.end(), more.refusals.begin(), more.refusals.end());
  snapshot.hasOtherManifests |= more.hasOtherManifests;
}

}  // namespace ksched::load

#include "snapshot/save.h"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <limits>
#include <new>
#include <span>

#include "api/config_map.h"
#include "api/event.h"
#include "api/object.h"
#include "api/workloads.h"
#include "base/input_error.h"
#include "base/lists.h"
#include "base/parallel.h"
#include "base/text.h"
#include "doc/list_part.h"
#include "doc/source.h"
#include "doc/text_writer.h"
#include "doc/writer.h"
#include "load/kinds.h"
#include "load/objects.h"
#include "load/snapshot_info.h"

namespace ksched::snapshot {
namespace {

// A replaced object comes before the manifest that takes its place again.
std::vector<api::ObjectPtr> itemsOf(const api::Snapshot& snapshot) {
  std::vector<api::ObjectPtr> items = snapshot.replaced;
  items.insert(items.end(), snapshot.objects.begin(), snapshot.objects.end());
  return items;
}

std::string gzip(std::string_view bytes) {
  constexpr int kGzipWindowBits = MAX_WBITS + 16;
  if (bytes.size() > std::numeric_limits<uInt>::max() / 2) throw InputError("the snapshot is too large to compress");
  z_stream stream{};
  if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, kGzipWindowBits, MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY) !=
      Z_OK) {
    throw std::bad_alloc();
  }
  std::string packed(deflateBound(&stream, bytes.size()), '\0');
  stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
  stream.avail_in = static_cast<uInt>(bytes.size());
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = static_cast<uInt>(packed.size());
  deflate(&stream, Z_FINISH);  // cannot fall short with deflateBound() bytes of room
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

}  // namespace

void dropUnread(api::Snapshot& snapshot, const std::vector<std::string>& namedConfigMaps) {
  std::vector<std::string> kept = load::configMapNames([](const api::Kind& /*kind*/) { return true; });
  kept.insert(kept.end(), namedConfigMaps.begin(), namedConfigMaps.end());
  for (std::vector<api::ObjectPtr>* objects : {&snapshot.objects, &snapshot.replaced}) {
    std::erase_if(*objects, [&](const api::ObjectPtr& object) {
      if (const auto* event = api::as<api::Event>(object)) return !event->isKept();
      return api::as<api::ConfigMap>(object) != nullptr && !contains(kept, object->metadata.name.text());
    });
  }
}

void serialize(const api::Snapshot& snapshot, doc::Format format, Packing packing, const doc::Sink& sink) {
  constexpr std::size_t kItemsInPart = 1000;
  const std::vector<api::ObjectPtr> items = itemsOf(snapshot);
  const std::size_t count = items.size() / kItemsInPart + 1;
  const auto write = [&](std::size_t number, std::string& bytes) {
    const std::size_t first = number * kItemsInPart;
    const auto writeItem = [&](doc::Writer& out, std::size_t item) {
      if (first + item == 0) return out.value(load::snapshotInfoOf(snapshot));
      load::encodeObject(out, *items[first + item - 1]);
    };
    bytes = toString(
        doc::ListPart{number == 0, number + 1 == count, std::min(kItemsInPart, items.size() + 1 - first), writeItem},
        format);
    // Readers of gzip take one member after another as one text.
    if (packing == Packing::Gzip) bytes = gzip(bytes);
  };
  std::vector<std::string> round(4 * threadCount());
  for (std::size_t done = 0; done < count; done += round.size()) {
    round.resize(std::min(round.size(), count - done));
    parallelFor(round.size(), [&](std::size_t item, std::size_t /*worker*/) { write(done + item, round[item]); });
    for (std::string& bytes : round) {
      sink(bytes);
      bytes.clear();
    }
  }
}

bool isSavedSnapshot(const std::string& path) {
  constexpr std::size_t kHeadBytes = 160;
  const std::unique_ptr<doc::Source> file = doc::openFile(path);
  const std::string_view head = file->peek(kHeadBytes);
  return head.find("SnapshotInfo") != std::string_view::npos &&
         head.find(api::kOwnApiVersion) != std::string_view::npos;
}

}  // namespace ksched::snapshot

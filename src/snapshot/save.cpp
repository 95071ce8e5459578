#include "snapshot/save.h"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <limits>
#include <new>

#include "api/config_map.h"
#include "api/event.h"
#include "api/workloads.h"
#include "base/lists.h"
#include "doc/source.h"
#include "doc/text_writer.h"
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

std::string serialize(const api::Snapshot& snapshot, doc::Format format) {
  std::string bytes;
  if (format == doc::Format::Yaml) {
    const auto out = doc::makeWriter(format, bytes);
    out->object([&] {
      out->field("apiVersion", std::string_view("v1"));
      out->key("items").array([&] {
        out->value(load::snapshotInfoOf(snapshot));
        for (const api::ObjectPtr& object : itemsOf(snapshot)) load::encodeObject(*out, *object);
      });
      // Last, as in kubectl's output: YAML that was cut off is still YAML, and only this shows that it is whole.
      out->field("kind", std::string_view("List"));
    });
    return bytes;
  }
  bytes = concat(R"({"apiVersion":"v1","kind":"List","items":[)", '\n', toString(load::snapshotInfoOf(snapshot)));
  for (const api::ObjectPtr& object : itemsOf(snapshot)) {
    bytes += ",\n";
    load::encodeObject(*doc::makeWriter(doc::Format::CompactJson, bytes), *object);
  }
  bytes += "\n]}\n";
  return bytes;
}

bool isSavedSnapshot(const std::string& path) {
  constexpr std::size_t kHeadBytes = 160;
  const std::unique_ptr<doc::Source> file = doc::openFile(path);
  const std::string_view head = file->peek(kHeadBytes);
  return head.find("SnapshotInfo") != std::string_view::npos &&
         head.find(api::kOwnApiVersion) != std::string_view::npos;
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

}  // namespace ksched::snapshot

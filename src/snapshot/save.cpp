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

struct Part {
  std::span<const api::ObjectPtr> items;
  const api::Snapshot* opens;  // null unless it is the first
  bool closes;
};

void writeYamlPart(const Part& part, std::string& bytes) {
  constexpr std::string_view kItemsLine = "items:\n";
  const auto out = doc::makeWriter(doc::Format::Yaml, bytes);
  out->object([&] {
    if (part.opens != nullptr) out->field("apiVersion", std::string_view("v1"));
    out->key("items").array([&] {
      if (part.opens != nullptr) out->value(load::snapshotInfoOf(*part.opens));
      for (const api::ObjectPtr& object : part.items) load::encodeObject(*out, *object);
    });
  });
  // A later part goes on with the list of the first.
  if (part.opens == nullptr) bytes.erase(0, part.items.empty() ? bytes.size() : kItemsLine.size());
  // Last, as in kubectl's output: YAML that was cut off is still YAML, and only this shows that it is whole.
  if (part.closes) bytes += "kind: List\n";
}

void writeJsonPart(const Part& part, std::string& bytes) {
  if (part.opens != nullptr)
    bytes = concat(R"({"apiVersion":"v1","kind":"List","items":[)", '\n', toString(load::snapshotInfoOf(*part.opens)));
  for (const api::ObjectPtr& object : part.items) {
    bytes += ",\n";
    load::encodeObject(*doc::makeWriter(doc::Format::CompactJson, bytes), *object);
  }
  if (part.closes) bytes += "\n]}\n";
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
    const Part part{std::span(items).subspan(first, std::min(kItemsInPart, items.size() - first)),
                    number == 0 ? &snapshot : nullptr, number + 1 == count};
    format == doc::Format::Yaml ? writeYamlPart(part, bytes) : writeJsonPart(part, bytes);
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

#include "load/subtree_cache.h"

#include <functional>

namespace ksched::load {

void SubtreeCache::read(const SharedCodec& codec, Decoder& from, void* value) {
  constexpr std::size_t kEntries = 1024;
  constexpr std::size_t kLongest = 32U << 10;
  if (entries_.empty()) entries_.resize(kEntries);

  const doc::Reader::Mark start = from.in.mark();
  const std::string_view bytes = from.in.skip();
  // Replicas follow each other, so the last hit is the best guess and saves hashing.
  Recent& recent = recent_[&codec];
  const Mode mode{from.keepsAllAnnotations, from.stored, from.strict};
  const auto holdsIt = [&](const Entry* entry) {
    return entry != nullptr && entry->codec == &codec && entry->mode == mode && entry->bytes == bytes &&
           entry->apiVersion == from.apiVersion;
  };
  if (holdsIt(recent.entry)) return codec.assign(value, recent.entry->value.get());
  Entry& entry = entries_[std::hash<std::string_view>()(bytes) % kEntries];
  recent.entry = &entry;
  if (holdsIt(&entry)) return codec.assign(value, entry.value.get());

  from.in.rewind(start);
  const std::size_t remarks = from.remarks.size();
  codec.readAfresh(from, value);
  // Bytes often differ only in what we skip, such as the name of a mounted token.
  if (recent.value && codec.equal(value, recent.value.get())) {
    codec.assign(value, recent.value.get());
  } else {
    recent.value = codec.copyOf(value);
  }
  if (from.remarks.size() != remarks || bytes.size() > kLongest) return;
  entry.codec = &codec;
  entry.mode = mode;
  entry.apiVersion = from.apiVersion;
  entry.bytes = bytes;
  entry.value = recent.value;
}

}  // namespace ksched::load

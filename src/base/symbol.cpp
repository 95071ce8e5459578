#include "base/symbol.h"

#include <array>
#include <cstring>
#include <memory_resource>
#include <mutex>
#include <vector>

#include "base/hash.h"

namespace ksched {
namespace {

using Entry = Symbol::Entry;

bool holds(const Entry* entry, std::string_view text, std::uint64_t hash) {
  return entry->hash == hash && std::string_view(entry->chars, entry->size) == text;
}

// One of several open-addressing tables, so that loading threads seldom wait for each other.
class Shard {
 public:
  const Entry* intern(std::string_view text, std::uint64_t hash) {
    const std::lock_guard lock(mutex_);
    if (2 * count_ >= slots_.size()) grow();
    Slot& slot = find(text, hash);
    if (slot.entry == nullptr) {
      auto* memory = static_cast<char*>(arena_.allocate(sizeof(Entry) + text.size(), alignof(Entry)));
      std::memcpy(memory + sizeof(Entry), text.data(), text.size());
      slot = {hash, new (memory) Entry{hash, text.size(), memory + sizeof(Entry)}};
      ++count_;
    }
    return slot.entry;
  }

 private:
  struct Slot {
    std::uint64_t hash = 0;
    const Entry* entry = nullptr;
  };

  Slot& find(std::string_view text, std::uint64_t hash) {
    for (std::size_t at = hash;; ++at) {
      Slot& slot = slots_[at & (slots_.size() - 1)];
      if (slot.entry == nullptr || (slot.hash == hash && holds(slot.entry, text, hash))) return slot;
    }
  }

  void grow() {
    std::vector<Slot> old(slots_.empty() ? 64 : 2 * slots_.size());
    old.swap(slots_);
    for (const Slot& slot : old) {
      if (slot.entry == nullptr) continue;
      std::size_t at = slot.hash;
      while (slots_[at & (slots_.size() - 1)].entry != nullptr) ++at;
      slots_[at & (slots_.size() - 1)] = slot;
    }
  }

  std::mutex mutex_;
  std::vector<Slot> slots_;
  std::size_t count_ = 0;
  std::pmr::monotonic_buffer_resource arena_;
};

}  // namespace

Symbol::Symbol(std::string_view text) {
  if (text.empty()) return;
  // Never destroyed: Symbols in other static objects outlive any destructor.
  static auto& shards = *new std::array<Shard, 32>;
  // Most strings in a snapshot repeat, and a hit here takes no lock.
  thread_local std::array<const Entry*, 2048> recent{};

  const std::uint64_t hash = murmurHash(text);
  const Entry*& cached = recent[hash % recent.size()];
  if (cached == nullptr || !holds(cached, text, hash)) cached = shards[(hash >> 40) % shards.size()].intern(text, hash);
  entry_ = cached;
}

}  // namespace ksched

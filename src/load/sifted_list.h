#pragma once

#include <utility>
#include <vector>

#include "load/fields.h"

namespace ksched::load {

// A vector that keeps only the items that matter. An item is read only if `kWanted`, which may look ahead in it and
// need not put the cursor back, says so.
template <class Item, bool (*kWanted)(doc::Reader&)>
class SiftedListCodec final : public CodecOf<std::vector<Item>> {
 public:
  void read(Decoder& from, void* value) const override {
    std::vector<Item>& items = this->ref(value);
    items.clear();
    from.in.items([&] {
      const doc::Reader::Mark start = from.in.mark();
      const bool wanted = kWanted(from.in);
      from.in.rewind(start);
      if (wanted) readValue(from, items.emplace_back());
    });
  }
  void write(doc::Writer& out, const void* value) const override { codecOf<std::vector<Item>>().write(out, value); }
  bool omits(const void* value, const void* /*initial*/) const override { return this->ref(value).empty(); }
};

template <class Item, bool (*kWanted)(doc::Reader&)>
const Codec& siftedList() {
  return instanceOf<SiftedListCodec<Item, kWanted>>();
}

template <class Item, bool (*kWanted)(doc::Reader&)>
const Codec& siftedSharedList() {
  return instanceOf<SharedCodecOf<std::vector<Item>, &siftedList<Item, kWanted>>>();
}

}  // namespace ksched::load

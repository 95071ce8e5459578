#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "load/codec.h"

namespace ksched::load {

// Values that one thread decoded lately, by their bytes: the replicas of a workload repeat most of their spec.
class SubtreeCache {
 public:
  // What the cache needs of a Shared<T>.
  class SharedCodec : public Codec {
   public:
    virtual void readAfresh(Decoder& from, void* value) const = 0;
    virtual bool equal(const void* value, const void* other) const = 0;
    virtual std::shared_ptr<void> copyOf(const void* value) const = 0;
  };

  // Replaces `value` with what is at the cursor.
  void read(const SharedCodec& codec, Decoder& from, void* value);

 private:
  // The flags of a Decoder under which equal bytes give equal values and no new remark.
  struct Mode {
    bool keepsAllAnnotations = false;
    bool stored = false;
    bool strict = false;

    bool operator==(const Mode&) const = default;
  };
  struct Entry {
    const Codec* codec = nullptr;
    Mode mode;
    std::string apiVersion;
    std::string bytes;
    std::shared_ptr<void> value;
  };
  struct Recent {
    const Entry* entry = nullptr;
    std::shared_ptr<void> value;
  };

  std::vector<Entry> entries_;
  std::unordered_map<const Codec*, Recent> recent_;
};

}  // namespace ksched::load

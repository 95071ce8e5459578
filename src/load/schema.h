#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "load/codec.h"

namespace ksched::load {

// A field of some struct. Either it has a codec and an offset, or it is read and written by hand.
struct ErasedField {
  std::string_view name;
  const Codec& (*codec)() = nullptr;
  std::ptrdiff_t offset = 0;
  std::function<void(Decoder&, void*)> read;
  std::function<doc::Tree(const void*)> write;
  bool always = false;
  bool alias = false;
  bool required = false;
};

// The rules of a field list, without the struct's type.
class Schema {
 public:
  explicit Schema(const void* initial) : initial_(initial) {}

  void add(ErasedField field);
  void addFirst(ErasedField field);
  void setStrict() { strict_ = true; }
  void setComplete() { complete_ = true; }
  void setAfterRead(std::function<void(Decoder&, void*)> hook) { afterRead_ = std::move(hook); }

  void read(Decoder& from, void* value) const;
  // The members alone, without the braces.
  void writeMembers(doc::Writer& out, const void* value) const;
  bool omitsAll(const void* value) const;

 private:
  struct Member {
    ErasedField field;
    std::shared_ptr<Schema> group;  // the fields named "NAME.rest"
  };

  void readMember(const Member& member, Decoder& from, void* value) const;
  void reset(const Member& member, void* value) const;
  bool omits(const Member& member, const void* value) const;
  void reportUnknown(Decoder& from, std::string_view name) const;

  const void* initial_;
  std::vector<Member> members_;
  std::function<void(Decoder&, void*)> afterRead_;
  bool strict_ = false;
  bool complete_ = false;
};

}  // namespace ksched::load

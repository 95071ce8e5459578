#pragma once

#include "doc/writer.h"
#include "load/decoder.h"

namespace ksched::load {

// How values of one type are read and written. The type is erased so that each struct costs little to compile.
class Codec {
 public:
  virtual ~Codec() = default;

  // Reads as a JSON merge patch does: onto what `value` holds, where maps merge and lists replace. Never given null.
  virtual void read(Decoder& from, void* value) const = 0;
  virtual void write(doc::Writer& out, const void* value) const = 0;
  // Whether a field can be left out, given what it holds in a new struct.
  virtual bool omits(const void* value, const void* initial) const = 0;
  virtual void assign(void* value, const void* other) const = 0;
};

template <class T>
class CodecOf : public Codec {
 public:
  void assign(void* value, const void* other) const final { ref(value) = ref(other); }

 protected:
  static T& ref(void* value) { return *static_cast<T*>(value); }
  static const T& ref(const void* value) { return *static_cast<const T*>(value); }
};

template <class SomeCodec>
const Codec& instanceOf() {
  static const SomeCodec codec;
  return codec;
}

// Selects an overload by type.
template <class T>
struct Of {};

template <class T>
const Codec& codecOf();

// For hand-written fields: reads or writes any type that a field list could hold.
template <class T>
void readValue(Decoder& from, T& value) {
  if (from.in.isNull()) {
    from.in.skip();
    value = T();
  } else {
    codecOf<T>().read(from, &value);
  }
}
template <class T>
doc::Tree treeOf(const T& value) {
  doc::TreeWriter out;
  codecOf<T>().write(out, &value);
  return out.take();
}

}  // namespace ksched::load

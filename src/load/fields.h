#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "api/symbol_map.h"
#include "base/shared.h"
#include "base/text.h"
#include "load/decoder.h"
#include "load/scalars.h"
#include "load/schema.h"
#include "load/subtree_cache.h"

// One list of fields for each struct serves decoding, merge patches and encoding. Define it in ksched::load, outside
// any anonymous namespace, and above its first use:
//
//   Fields<api::Volume> fieldsOf(Of<api::Volume>) {
//     using T = api::Volume;
//     return {{"name", &T::name}, {"csi.driver", &T::csiDriver}};
//   }
//
// A member may be a scalar (scalars.h), an enum with namesOf(), a struct with a list of its own, or an optional,
// vector, SymbolMap or Shared of those. Unknown fields are skipped. A member that holds its initial value is not
// written.
namespace ksched::load {

template <class T>
const T& initialValue() {
  static const T value = T();
  return value;
}

template <class T>
class Field {
 public:
  // Dots in the name reach into objects that have no struct of their own.
  template <class Member, class Owner>
  Field(std::string_view name, Member Owner::* member) : Field(name, &codecOf<Member>, &(initialValue<T>().*member)) {}
  // A member of a member.
  template <class Outer, class Owner, class Member, class InnerOwner>
  Field(std::string_view name, Outer Owner::* outer, Member InnerOwner::* member)
      : Field(name, &codecOf<Member>, &(initialValue<T>().*outer.*member)) {}
  // By hand. `read` is given null too; `write` may be missing, or return a null Tree to leave the field out.
  Field(std::string_view name, void (*read)(Decoder&, T&), doc::Tree (*write)(const T&) = nullptr) {
    erased_.name = name;
    erased_.read = [read](Decoder& from, void* value) { read(from, *static_cast<T*>(value)); };
    if (write != nullptr) erased_.write = [write](const void* value) { return write(*static_cast<const T*>(value)); };
  }

  // Written even when it holds its initial value, because the API requires it.
  Field always() && {
    erased_.always = true;
    return std::move(*this);
  }
  // A manifest without it is bad input, where the initial value would otherwise pass for a choice.
  Field required() && {
    erased_.required = true;
    return std::move(*this);
  }
  // Where another API version has the field: read, and never written.
  Field alias() && {
    erased_.alias = true;
    return std::move(*this);
  }
  // Takes a codec other than that of the member's type.
  Field with(const Codec& (*codec)()) && {
    erased_.codec = codec;
    return std::move(*this);
  }

  const ErasedField& erased() const { return erased_; }

 private:
  Field(std::string_view name, const Codec& (*codec)(), const void* member) {
    erased_.name = name;
    erased_.codec = codec;
    erased_.offset = static_cast<const char*>(member) - reinterpret_cast<const char*>(&initialValue<T>());
  }

  ErasedField erased_;
};

template <class T>
class Fields {
 public:
  Fields(std::initializer_list<Field<T>> fields) { append(fields); }

  Fields plus(std::initializer_list<Field<T>> fields) && {
    append(fields);
    return std::move(*this);
  }
  // The list has every field of the API's type, so any other in a manifest is remarked on.
  Fields complete() && {
    schema_.setComplete();
    return std::move(*this);
  }

  // Refuses unknown fields, here and below.
  Fields strict() && {
    schema_.setStrict();
    return std::move(*this);
  }
  // Runs once the struct is read or patched: to convert, to default or to check.
  Fields afterRead(void (*hook)(Decoder&, T&)) && {
    schema_.setAfterRead([hook](Decoder& from, void* value) { hook(from, *static_cast<T*>(value)); });
    return std::move(*this);
  }

  Schema take() && { return std::move(schema_); }

 private:
  void append(std::initializer_list<Field<T>> fields) {
    for (const Field<T>& field : fields) schema_.add(field.erased());
  }

  Schema schema_{&initialValue<T>()};
};

// For an afterRead() hook.
inline void requireWithin(Decoder& from, std::string_view field, std::int64_t value, std::int64_t least,
                          std::int64_t most = INT32_MAX) {
  if (value < least || value > most)
    from.in.fail(
        concat(field, ": ", value, " is ", value < least ? concat("less than ", least) : concat("more than ", most)));
}

template <class T>
concept Scalar = requires(doc::Reader& in, T& value) { readScalar(in, value); };

// A struct, unless a specialization below applies.
template <class T>
class DefaultCodec final : public CodecOf<T> {
 public:
  void read(Decoder& from, void* value) const override { schema_.read(from, value); }
  void write(doc::Writer& out, const void* value) const override {
    out.object([&] { schema_.writeMembers(out, value); });
  }
  bool omits(const void* value, const void* /*initial*/) const override { return schema_.omitsAll(value); }

 private:
  Schema schema_ = fieldsOf(Of<T>()).take();
};

template <Scalar T>
class DefaultCodec<T> final : public CodecOf<T> {
 public:
  void read(Decoder& from, void* value) const override { readScalar(from.in, this->ref(value)); }
  void write(doc::Writer& out, const void* value) const override { writeScalar(out, this->ref(value)); }
  bool omits(const void* value, const void* initial) const override { return this->ref(value) == this->ref(initial); }
};

template <class T>
  requires(std::is_enum_v<T> && !Scalar<T>)
class DefaultCodec<T> final : public CodecOf<T> {
 public:
  void read(Decoder& from, void* value) const override {
    this->ref(value) = static_cast<T>(readOneOf(from.in, namesOf(T())));
  }
  void write(doc::Writer& out, const void* value) const override { out.value(nameOf(this->ref(value))); }
  bool omits(const void* value, const void* /*initial*/) const override { return nameOf(this->ref(value)).empty(); }
};

template <class T>
class DefaultCodec<std::optional<T>> final : public CodecOf<std::optional<T>> {
 public:
  void read(Decoder& from, void* value) const override {
    std::optional<T>& held = this->ref(value);
    if (!held) held = T();
    codecOf<T>().read(from, &*held);
  }
  void write(doc::Writer& out, const void* value) const override {
    this->ref(value) ? codecOf<T>().write(out, &*this->ref(value)) : out.null();
  }
  bool omits(const void* value, const void* /*initial*/) const override { return !this->ref(value).has_value(); }
};

template <class T>
class DefaultCodec<std::vector<T>> final : public CodecOf<std::vector<T>> {
 public:
  void read(Decoder& from, void* value) const override {
    std::vector<T>& items = this->ref(value);
    items.clear();
    from.in.items([&] {
      items.push_back(T());
      readValue(from, items.back());
    });
  }
  void write(doc::Writer& out, const void* value) const override {
    out.array([&] {
      for (const T& item : this->ref(value)) codecOf<T>().write(out, &item);
    });
  }
  bool omits(const void* value, const void* /*initial*/) const override { return this->ref(value).empty(); }
};

template <class T>
class DefaultCodec<api::SymbolMap<T>> final : public CodecOf<api::SymbolMap<T>> {
 public:
  void read(Decoder& from, void* value) const override {
    api::SymbolMap<T>& map = this->ref(value);
    const bool fresh = map.empty();
    from.in.fields([&](std::string_view name) {
      if (from.in.isNull()) {
        from.remarkOnNull(name);
        return map.erase(Symbol(name));
      }
      const std::size_t before = map.size();
      T& entry = map[Symbol(name)];
      if (fresh && map.size() == before) from.remarkOnDuplicate(name);
      codecOf<T>().read(from, &entry);
    });
  }
  void write(doc::Writer& out, const void* value) const override {
    out.object([&] {
      for (const auto& [key, entry] : this->ref(value)) codecOf<T>().write(out.key(key.text()), &entry);
    });
  }
  bool omits(const void* value, const void* /*initial*/) const override { return this->ref(value).empty(); }
};

// `Inner` supplies the codec of the T.
template <class T, const Codec& (*Inner)()>
class SharedCodecOf : public SubtreeCache::SharedCodec {
 public:
  void read(Decoder& from, void* value) const override {
    if (ref(value).isSet()) return Inner().read(from, &ref(value).edit());
    from.cache != nullptr ? from.cache->read(*this, from, value) : readAfresh(from, value);
  }
  void readAfresh(Decoder& from, void* value) const override {
    T fresh = T();
    Inner().read(from, &fresh);
    ref(value) = isEmptyCollection(fresh) ? Shared<T>() : Shared<T>(std::move(fresh));
  }
  void write(doc::Writer& out, const void* value) const override { Inner().write(out, &*ref(value)); }
  bool omits(const void* value, const void* /*initial*/) const override {
    return !ref(value).isSet() || (kCollection && Inner().omits(&*ref(value), nullptr));
  }
  void assign(void* value, const void* other) const override { ref(value) = ref(other); }
  bool equal(const void* value, const void* other) const override {
    if constexpr (kComparable) return ref(value).isSet() == ref(other).isSet() && ref(value) == ref(other);
    return false;
  }
  std::shared_ptr<void> copyOf(const void* value) const override { return std::make_shared<Shared<T>>(ref(value)); }

 private:
  static constexpr bool kCollection = requires(T all) { all.begin(); };
  // A collection claims to have == whatever its elements are.
  static constexpr bool kComparable = [] {
    if constexpr (requires(T all) { all.begin()->second; }) {
      return std::equality_comparable<decltype(std::declval<T>().begin()->second)>;
    } else if constexpr (kCollection) {
      return std::equality_comparable<decltype(*std::declval<T>().begin())>;
    } else {
      return std::equality_comparable<T>;
    }
  }();

  static bool isEmptyCollection(const T& value) {
    if constexpr (kCollection) return value.empty();
    return false;
  }
  static Shared<T>& ref(void* value) { return *static_cast<Shared<T>*>(value); }
  static const Shared<T>& ref(const void* value) { return *static_cast<const Shared<T>*>(value); }
};

template <class T>
class DefaultCodec<Shared<T>> final : public SharedCodecOf<T, &codecOf<T>> {};

template <class T>
const Codec& codecOf() {
  static const DefaultCodec<T> codec;
  return codec;
}

}  // namespace ksched::load

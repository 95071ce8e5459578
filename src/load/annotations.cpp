#include "load/annotations.h"

#include <algorithm>
#include <string_view>
#include <vector>

#include "load/fields.h"
#include "load/kinds.h"

namespace ksched::load {
namespace {

bool bearsOnScheduling(std::string_view annotation) {
  static const std::vector<std::string_view> kPrefixes = [] {
    std::vector<std::string_view> all;
    for (const KindEntry& row : allKinds()) all.insert(all.end(), row.annotations.begin(), row.annotations.end());
    return all;
  }();
  return std::any_of(kPrefixes.begin(), kPrefixes.end(),
                     [annotation](std::string_view prefix) { return annotation.starts_with(prefix); });
}

class AnnotationMapCodec final : public CodecOf<api::Labels> {
 public:
  void read(Decoder& from, void* value) const override {
    from.in.fields([&](std::string_view name) {
      const bool needed = bearsOnScheduling(name);
      if (from.in.isNull()) return ref(value).erase(Symbol(name));
      if (needed || (from.keepsAllAnnotations && from.in.type() == doc::Type::String)) {
        ref(value)[Symbol(name)] = Symbol(from.in.string());
      }
    });
  }
  void write(doc::Writer& out, const void* value) const override {
    out.object([&] {
      for (const auto& [name, text] : ref(value)) {
        if (bearsOnScheduling(name.text())) out.field(name.text(), text);
      }
    });
  }
  bool omits(const void* value, const void* /*initial*/) const override {
    return std::none_of(ref(value).begin(), ref(value).end(),
                        [](const auto& entry) { return bearsOnScheduling(entry.first.text()); });
  }
};

}  // namespace

const Codec& annotationsCodec() { return instanceOf<SharedCodecOf<api::Labels, &instanceOf<AnnotationMapCodec>>>(); }

}  // namespace ksched::load

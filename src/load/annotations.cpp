#include "load/annotations.h"

#include <algorithm>
#include <array>
#include <string_view>

#include "api/well_known.h"
#include "load/fields.h"

namespace ksched::load {
namespace {

bool bearsOnScheduling(std::string_view annotation) {
  static constexpr auto kPrefixes = std::to_array<std::string_view>({
      api::kRevisionAnnotation,
      "eventing.knative.dev/",
      "gang.scheduling.koordinator.sh/",
      "kschedctl/",
      "kubernetes.io/config.mirror",
      "kueue.x-k8s.io/",
      "pod-group.scheduling.sigs.k8s.io",
      "pv.kubernetes.io/",
      "resource.kubernetes.io/",
      "scheduler.alpha.kubernetes.io/",
      "scheduling.k8s.io/group-name",
      "scheduling.volcano.sh/",
      "storage.alpha.kubernetes.io/migrated-plugins",
      "storageclass.beta.kubernetes.io/is-default-class",
      "storageclass.kubernetes.io/is-default-class",
      "volume.beta.kubernetes.io/",
      "volume.kubernetes.io/",
      "yunikorn.apache.org/",
  });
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

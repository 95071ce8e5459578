#include "load/vpod_policy.h"

#include <charconv>
#include <string>

#include "base/text.h"

namespace ksched::load {
namespace {

class VPodPluginCodec final : public CodecOf<api::VPodPlugin> {
 public:
  void read(Decoder& from, void* value) const override {
    api::VPodPlugin& plugin = ref(value);
    from.in.fields([&](std::string_view name) {
      const std::string key = lowerCase(name);
      if (from.in.isNull()) return;
      if (key == "name") {
        plugin.name = Symbol(from.in.string());
      } else if (key == "weight") {
        plugin.weight = readWeight(from.in);
      } else if (key == "args") {
        const doc::Tree args = from.in.tree();
        plugin.argsNotText = !args.isString();
        plugin.args = args.isString() ? std::optional(Symbol(args.text())) : std::nullopt;
      } else if (from.strict) {
        from.in.fail("unknown field; a plugin has name, weight and args");
      }
    });
  }

  void write(doc::Writer& out, const void* value) const override {
    const api::VPodPlugin& plugin = ref(value);
    out.object([&] {
      out.field("name", plugin.name);
      if (plugin.weight != 0) out.field("weight", plugin.weight);
      if (plugin.args) out.field("args", *plugin.args);
      if (plugin.argsNotText) out.field("args", doc::Tree::object());
    });
  }

  bool omits(const void* /*value*/, const void* /*initial*/) const override { return false; }

 private:
  static std::uint64_t readWeight(doc::Reader& in) {
    const doc::Tree number = in.tree();
    const char* end = number.text().data() + number.text().size();
    std::uint64_t weight = 0;
    const std::from_chars_result read = std::from_chars(number.text().data(), end, weight);
    if (number.isNumber() && read.ec == std::errc() && read.ptr == end) return weight;
    throw doc::ValueError(number.origin(), "must be a whole number, not negative");
  }
};

std::vector<api::VPodPlugin> readPluginList(const api::ConfigMap& configMap, std::string_view key) {
  const Symbol* json = configMap.data.find(Symbol(key));
  std::vector<api::VPodPlugin> plugins;
  if (json == nullptr) return plugins;
  const std::string field = concat("data.", key);
  try {
    // Inside brackets, text after the list shows as a syntax error or as a second item.
    const std::string wrapped = concat('[', *json, ']');
    doc::Reader text;
    text.open(wrapped, {Symbol("at line"), 1});
    const doc::Tree lists = text.tree();
    if (lists.size() != 1) throw doc::ValueError({}, "must be one JSON list");
    doc::Reader in(lists.children().front());
    if (in.isNull()) return plugins;
    Decoder from{.in = in};
    in.items([&] { readValue(from, plugins.emplace_back()); });
  } catch (const doc::ValueError& error) {
    throw api::badField(configMap, field + error.path, error.cause);
  } catch (const InputError& error) {
    throw api::badField(configMap, field, concat("is not JSON ", error.what()));
  }
  return plugins;
}

}  // namespace

template <>
const Codec& codecOf<api::VPodPlugin>() {
  return instanceOf<VPodPluginCodec>();
}

api::VPodPolicy readVPodPolicy(const api::ConfigMap& configMap) {
  return {.predicates = readPluginList(configMap, "predicates"), .priorities = readPluginList(configMap, "priorities")};
}

}  // namespace ksched::load

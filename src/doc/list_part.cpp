#include "doc/list_part.h"

#include <string_view>

namespace ksched::doc {
namespace {

std::string asYaml(const ListPart& part) {
  constexpr std::string_view kItemsLine = "items:\n";
  std::string bytes;
  const auto out = makeWriter(Format::Yaml, bytes);
  out->object([&] {
    if (part.opens) out->field("apiVersion", std::string_view("v1"));
    out->key("items").array([&] {
      for (std::size_t item = 0; item < part.size; ++item) part.writeItem(*out, item);
    });
  });
  // A later part goes on with the list of the first.
  if (!part.opens) bytes.erase(0, part.size == 0 ? bytes.size() : kItemsLine.size());
  // Last, as in kubectl's output: YAML that was cut off is still YAML, and only this shows that it is whole.
  if (part.closes) bytes += "kind: List\n";
  return bytes;
}

std::string asJson(const ListPart& part) {
  std::string bytes = part.opens ? R"({"apiVersion":"v1","kind":"List","items":[)" : "";
  for (std::size_t item = 0; item < part.size; ++item) {
    bytes += part.opens && item == 0 ? "\n" : ",\n";
    part.writeItem(*makeWriter(Format::CompactJson, bytes), item);
  }
  if (part.closes) bytes += "\n]}\n";
  return bytes;
}

}  // namespace

std::string toString(const ListPart& part, Format format) {
  return format == Format::Yaml ? asYaml(part) : asJson(part);
}

}  // namespace ksched::doc

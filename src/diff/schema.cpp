#include "diff/schema.h"

#include <array>

#include "base/text.h"
#include "diff/outcome_shape.h"
#include "diff/shape.h"
#include "doc/parse.h"

namespace ksched::diff {
namespace {

// What may stand for any value.
constexpr std::string_view kOperatorSchema = R"({
  "type": ["null", "object"], "minProperties": 1, "maxProperties": 1, "additionalProperties": false,
  "properties": {
    "$oneOf": {"type": "array", "minItems": 1, "description": "Any of these values agrees."},
    "$between": {"type": "array", "items": {"type": "number"}, "minItems": 2, "maxItems": 2,
                 "description": "Any number from the first to the second agrees."}}})";

std::string descriptionOf(const Shape& shape) {
  return concat(shape.about, shape.form == Form::Set ? " Their order means nothing." : "",
                shape.form == Form::WholeMap ? " If stated, it must be whole." : "",
                shape.needsDetail ? " Printed with --detail." : "",
                shape.form == Form::Ignored ? " Never compared." : "");
}

void writeFieldSchema(doc::Writer& out, const Shape& shape, const Shape* namesake = nullptr);

void writeValueSchema(doc::Writer& out, const Shape& shape) {
  constexpr auto kTypeNames =
      std::to_array<std::string_view>({"null", "boolean", "number", "string", "array", "object"});
  out.field("type", kTypeNames[static_cast<std::size_t>(shape.type())]);
  if (!shape.choices.empty()) {
    std::vector<std::string> choices = shape.choices;
    choices.emplace_back();
    out.field("enum", choices);
  }
  if (shape.form == Form::Entries && shape.hasNamespaces)
    out.key("propertyNames").object([&] { out.field("pattern", std::string_view("/")); });
  if (shape.isList()) writeFieldSchema(out.key("items"), shape.children.front());
  if (shape.isMap()) writeFieldSchema(out.key("additionalProperties"), shape.children.front());
  if (shape.form != Form::Record) return;
  out.field("additionalProperties", false);
  out.key("properties").object([&] {
    for (auto field = shape.children.begin(); field != shape.children.end(); ++field) {
      const Shape& first = *field;
      const bool hasNamesake = field + 1 != shape.children.end() && (field + 1)->name == first.name;
      writeFieldSchema(out.key(first.name), first, hasNamesake ? &*++field : nullptr);
    }
  });
}

void writeFieldSchema(doc::Writer& out, const Shape& shape, const Shape* namesake) {
  out.object([&] {
    if (!shape.about.empty()) out.field("description", descriptionOf(shape));
    if (shape.form == Form::Ignored) return;
    out.key("anyOf").array([&] {
      out.object([&] { writeValueSchema(out, shape); });
      if (namesake != nullptr) out.object([&] { writeValueSchema(out, *namesake); });
      out.object([&] { out.field("$ref", std::string_view("#/definitions/operator")); });
    });
  });
}

}  // namespace

void writeOutcomeSchema(doc::Writer& out) {
  out.object([&] {
    out.field("$schema", std::string_view("http://json-schema.org/draft-07/schema#"));
    out.field("title", std::string_view("kschedctl/v1 Outcome"));
    out.field("description", outcomeShape().about);
    writeValueSchema(out, outcomeShape());
    out.key("definitions").object([&] { out.field("operator", doc::parseOneText(kOperatorSchema)); });
  });
}

}  // namespace ksched::diff

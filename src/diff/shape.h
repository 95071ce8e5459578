#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "doc/tree.h"

// How a field of an Outcome is compared.
namespace ksched::diff {

// What one `diff` command compares.
enum class View : std::uint8_t { Diagnosis, Plugins, PodGroup, VPod, Admission, Outcome };

enum class Form : std::uint8_t {
  Text,
  Number,
  Bool,
  List,
  Set,       // a list whose order means nothing
  Record,    // fixed keys
  Map,       // any keys
  WholeMap,  // a map in which a key that is not expected is a difference
  Entries,   // pods, gangs or vpods by key; an expected one must be there
  Ignored,
};

// The order in which changes matter.
enum class Severity : std::uint8_t { Verdict, Detail, Wording, None };
constexpr std::array<std::string_view, 4> namesOf(Severity) { return {"verdict", "detail", "wording", "none"}; }

struct Shape {
  std::string_view name;   // "*" for the element of a list or a map
  std::string_view about;  // for the JSON Schema and the manual
  Form form = Form::Record;
  Severity severity = Severity::Detail;  // of a change in it
  std::vector<std::string> choices;      // empty: any text
  std::vector<Shape> children;
  unsigned views = 0;         // a bit for each View that compares it, or something in it
  std::string_view noun;      // of a section: what one entry is
  bool hasNamespaces = true;  // of a section: its keys are namespace/name
  bool isUncompared = false;
  bool needsDetail = false;  // only --detail computes it

  bool isList() const { return form == Form::List || form == Form::Set; }
  bool isMap() const { return form == Form::Map || form == Form::WholeMap || form == Form::Entries; }
  bool hasMembers() const { return form == Form::Record || isMap(); }
  bool in(View view) const { return (views >> static_cast<unsigned>(view) & 1U) != 0; }
  doc::Type type() const;
  // Null for a key that a record does not have.
  const Shape* member(std::string_view key) const;
  // The same by the member's key. Of two fields with one name, it is the one of the member's type.
  const Shape* memberFor(const doc::Tree& member) const;
};

// The operand of `{$oneOf: [...]}` or `{$between: [low, high]}`; null for any other value.
const doc::Tree* oneOfIn(const doc::Tree& value);
const doc::Tree* betweenIn(const doc::Tree& value);

// Absent, "", 0, false and empty collections all mean the same.
bool isEmpty(const doc::Tree& value);

// The part of `value` that `view` compares.
doc::Tree projected(const doc::Tree& value, const Shape& shape, View view);

}  // namespace ksched::diff

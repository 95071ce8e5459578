#pragma once

#include <memory>
#include <utility>

#include "load/core_fields.h"
#include "load/kinds.h"

namespace ksched::load {

// Completes the row of an object type that has a fieldsOf(). Its `metadata` needs no mention there. The row of an
// api::ObjectOfManyKinds states its `kind`, which must outlive the table.
template <class T>
KindEntry kindOf(KindEntry row = {}) {
  if constexpr (requires { T::kKind; }) row.kind = &T::kKind;
  row.make = []([[maybe_unused]] const api::Kind& kind) -> std::shared_ptr<api::Object> {
    auto object = std::make_shared<T>();
    if constexpr (requires { object->ownKind; }) object->ownKind = &kind;
    return object;
  };
  row.schema = []() -> const Schema& {
    static const Schema schema = [] {
      Schema all = fieldsOf(Of<T>()).take();
      all.addFirst(Field<T>("metadata", &T::metadata).erased());
      return all;
    }();
    return schema;
  };
  return row;
}

}  // namespace ksched::load

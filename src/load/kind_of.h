#pragma once

#include <memory>

#include "load/core_fields.h"
#include "load/kinds.h"

namespace ksched::load {

// The row of the kinds table for an object type that has a fieldsOf(). Its `metadata` needs no mention there.
template <class T>
KindEntry kindOf() {
  return {.kind = &T::kKind,
          .make = []() -> std::shared_ptr<api::Object> { return std::make_shared<T>(); },
          .schema = []() -> const Schema& {
            static const Schema schema = [] {
              Schema all = fieldsOf(Of<T>()).take();
              all.addFirst(Field<T>("metadata", &T::metadata).erased());
              return all;
            }();
            return schema;
          }};
}

}  // namespace ksched::load

#pragma once

#include <memory>

#include "api/object.h"

namespace ksched::api {

// The base of a struct that stands for several kinds, as one for all custom workloads does. It has no kKind, so
// dynamic_cast takes the place of as<T>().
template <class Derived>
struct ObjectOfManyKinds : Object {  // NOLINT(bugprone-crtp-constructor-accessibility)
  const Kind& kind() const override { return *ownKind; }
  std::shared_ptr<Object> clone() const override {
    return std::make_shared<Derived>(static_cast<const Derived&>(*this));
  }

  const Kind* ownKind = nullptr;
};

}  // namespace ksched::api

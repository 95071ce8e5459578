#pragma once

#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

namespace ksched {

// A value that copies share until one of them is edited. Replicas of a workload repeat most of their spec, and a
// bind copies its pod. An unset one reads as T{}.
template <class T>
class Shared {
 public:
  Shared() = default;
  Shared(T value) : value_(std::make_shared<T>(std::move(value))) {}

  const T& operator*() const { return value_ ? *value_ : blank(); }
  const T* operator->() const { return &**this; }
  bool isSet() const { return value_ != nullptr; }
  // Equal for copies that still share their value; a key for caches that also keep a copy.
  const void* identity() const { return value_.get(); }

  T& edit() {
    if (value_.use_count() != 1) value_ = std::make_shared<T>(**this);
    return *value_;
  }

  bool operator==(const Shared& other) const { return value_ == other.value_ || **this == *other; }

  auto begin() const { return (**this).begin(); }
  auto end() const { return (**this).end(); }
  std::size_t size() const { return (**this).size(); }
  bool empty() const { return (**this).empty(); }
  const auto& operator[](std::size_t index) const { return (**this)[index]; }

 private:
  static const T& blank() {
    static const T value{};
    return value;
  }

  std::shared_ptr<T> value_;
};

template <class T>
using SharedList = Shared<std::vector<T>>;

}  // namespace ksched

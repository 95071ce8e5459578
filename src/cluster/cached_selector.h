#pragma once

#include <cstdint>
#include <memory>
#include <unordered_map>
#include <vector>

#include "cel/selector.h"
#include "cluster/device_pool.h"

namespace ksched {

// A compiled selector that evaluates each device once.
class CachedSelector {
 public:
  explicit CachedSelector(Symbol expression) : expression_(expression), selector_(expression.text()) {}

  Symbol expression() const { return expression_; }
  cel::Answer::Kind test(const PoolDevice& device) const;
  cel::Answer answer(const PoolDevice& device) const { return selector_.evaluate(device.id.driver, *device.spec); }

 private:
  Symbol expression_;
  cel::Selector selector_;
  mutable std::vector<std::uint8_t> kinds_;  // by device number; one more than the Kind, or 0 if not yet known
};

using CachedSelectors = std::vector<std::shared_ptr<const CachedSelector>>;

// Compiles each expression once.
class SelectorCache {
 public:
  CachedSelectors compile(const std::vector<api::DeviceSelector>& selectors);

 private:
  std::unordered_map<Symbol, std::shared_ptr<const CachedSelector>> selectors_;
};

}  // namespace ksched

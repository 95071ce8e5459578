#include "cluster/cached_selector.h"

namespace ksched {
namespace {

// Each keeps a byte for every device.
constexpr std::size_t kMostCachedSelectors = 512;

}  // namespace

cel::Answer::Kind CachedSelector::test(const PoolDevice& device) const {
  if (device.number >= kinds_.size()) kinds_.resize(device.number + 1);
  std::uint8_t& known = kinds_[device.number];
  if (known == 0) known = static_cast<std::uint8_t>(answer(device).kind) + 1;
  return static_cast<cel::Answer::Kind>(known - 1);
}

CachedSelectors SelectorCache::compile(const std::vector<api::DeviceSelector>& selectors) {
  if (selectors_.size() > kMostCachedSelectors) {
    std::erase_if(selectors_, [](const auto& entry) { return entry.second.use_count() == 1; });
  }
  CachedSelectors compiled;
  for (const api::DeviceSelector& selector : selectors) {
    auto& known = selectors_[selector.expression];
    if (!known) known = std::make_shared<CachedSelector>(selector.expression);
    compiled.push_back(known);
  }
  return compiled;
}

}  // namespace ksched

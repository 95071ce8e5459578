#include "cluster/resources.h"

#include "api/well_known.h"

namespace ksched {

Resources::Resources(const api::ResourceList& list) {
  for (const auto& [name, quantity] : list) {
    const std::int64_t amount = amountOf(name, quantity);
    if (name == api::kCpu) {
      cpu = amount;
    } else if (name == api::kMemory) {
      memory = amount;
    } else if (name == api::kEphemeralStorage) {
      ephemeralStorage = amount;
    } else if (name == api::kPods) {
      pods = amount;
    } else if (api::isScalarResource(name)) {
      scalars[name] = amount;
    }
  }
}

std::int64_t Resources::get(Symbol resource) const {
  if (resource == api::kCpu) return cpu;
  if (resource == api::kMemory) return memory;
  if (resource == api::kEphemeralStorage) return ephemeralStorage;
  return resource == api::kPods ? pods : scalars.get(resource);
}

void Resources::add(const Resources& other, int sign) {
  const auto change = [sign](std::int64_t& total, std::int64_t amount) {
    total = wrappingAdd(total, wrappingMultiply(amount, sign));
  };
  change(cpu, other.cpu);
  change(memory, other.memory);
  change(ephemeralStorage, other.ephemeralStorage);
  change(pods, other.pods);
  for (const auto& [name, amount] : other.scalars) change(scalars[name], amount);
}

std::int64_t amountOf(Symbol resource, const api::Quantity& quantity) {
  return resource == api::kCpu ? quantity.milliValue() : quantity.value();
}

api::Quantity quantityOf(Symbol resource, std::int64_t amount) {
  using Format = api::Quantity::Format;
  if (resource == api::kCpu) return api::Quantity::ofMillis(amount);
  const bool bytes = resource == api::kMemory || resource == api::kEphemeralStorage || api::isHugePages(resource);
  const bool roundInBinary = amount % (1 << 20) == 0 || amount % 1000 != 0;
  return api::Quantity::ofUnits(amount, bytes && roundInBinary ? Format::BinarySI : Format::DecimalSI);
}

}  // namespace ksched

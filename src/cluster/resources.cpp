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
  const bool roundInDecimalOnly = amount % 1000 == 0 && amount % kMebibyte != 0;
  const bool binary = api::isInBytes(resource) && !roundInDecimalOnly;
  return api::Quantity::ofUnits(amount, binary ? Format::BinarySI : Format::DecimalSI);
}

}  // namespace ksched

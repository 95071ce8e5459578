#include "actors/karpenter/machines.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "api/quantity.h"
#include "api/well_known.h"
#include "base/lists.h"
#include "base/text.h"

namespace ksched::karpenter {

namespace {

constexpr std::int64_t kGibibyte = 1024 * kMebibyte;

api::Quantity bytes(std::int64_t count) { return api::Quantity::ofUnits(count, api::Quantity::Format::BinarySI); }

std::int64_t reservedMillicores(std::int64_t cpus) {
  return 60 + (cpus > 1 ? 10 : 0) + 5 * std::clamp<std::int64_t>(cpus - 2, 0, 2) +
         5 * std::max<std::int64_t>(cpus - 4, 0) / 2;
}

// An eviction threshold is an amount, or a percentage of the capacity. 100% turns it off.
api::Quantity thresholdOf(Symbol stated, std::string_view otherwise, const api::Quantity& capacity) {
  const std::string_view text = stated.empty() ? otherwise : stated.text();
  const api::Quantity number = api::Quantity::parse(trimmed(text, "%")).value_or(api::Quantity());
  if (!text.ends_with('%')) return number;
  const std::int64_t perHundredThousand = std::clamp<std::int64_t>(number.milliValue(), 0, 100'000) % 100'000;
  return bytes(static_cast<std::int64_t>(
      std::ceil(static_cast<double>(capacity.value()) / 100'000 * static_cast<double>(perHundredThousand))));
}

std::string shortfallText(const Machines& machines, const Requirements& wanted, const Resources& requests) {
  std::array<bool, 3> some{};      // meets, holds, is on offer
  std::array<bool, 3> allOther{};  // some type lacks only that
  for (const Machine* machine : machines) {
    const std::array has{machine->meets(wanted), machine->holds(requests), machine->offeringFor(wanted) != nullptr};
    for (std::size_t i = 0; i < has.size(); ++i) {
      some[i] = some[i] || has[i];
      allOther[i] = allOther[i] || (has[(i + 1) % 3] && has[(i + 2) % 3]);
    }
  }
  constexpr std::array kAmongOthers{"met the scheduling requirements", "had enough resources",
                                    "had a required offering"};
  constexpr std::array kAlone{"met all requirements", "has enough resources", "has the required offering"};
  std::vector<std::string_view> lacking;
  for (std::size_t i = 0; i < some.size(); ++i) {
    if (some[i]) continue;
    if (std::ranges::count(some, false) == 1) return kAlone[i];
    lacking.emplace_back(kAmongOthers[i]);
  }
  if (!lacking.empty()) return join(lacking, " or ");
  if (allOther[2]) return "which met the scheduling requirements and had enough resources, had a required offering";
  if (allOther[0]) return "which had enough resources and the required offering met the scheduling requirements";
  if (allOther[1]) return "which met the scheduling requirements and the required offering had the required resources";
  return "met the requirements/resources/offering tuple";
}

}  // namespace

bool fitsIn(const Resources& requests, const Resources& room) {
  return requests.cpu <= room.cpu && requests.memory <= room.memory && requests.pods <= room.pods &&
         requests.ephemeralStorage <= room.ephemeralStorage &&
         std::ranges::all_of(requests.scalars,
                             [&](const auto& one) { return one.second <= room.scalars.get(one.first); });
}

bool suits(const api::Offering& offering, const Requirements& wanted) {
  const auto allows = [&](Symbol key, Symbol value) {
    const Allowed* allowed = wanted.find(key);
    return allowed == nullptr || value.empty() || allowed->has(value);
  };
  return offering.available && allows(api::kZoneLabel, offering.zone) &&
         allows(api::kCapacityTypeLabel, offering.capacityType) && allows(kZoneIdKey, offering.zoneID);
}

bool Machine::meets(const Requirements& wanted) const {
  return std::ranges::all_of(wanted, [&](const auto& entry) {
    const Allowed* own = labels.find(entry.first);
    return own == nullptr || agree(*own, entry.second);
  });
}

bool Machine::holds(const Resources& requests) const { return isUnknown() || fitsIn(requests, room); }

const api::Offering* Machine::offeringFor(const Requirements& wanted) const {
  const auto found =
      std::ranges::find_if(offerings, [&](const api::Offering& offering) { return suits(offering, wanted); });
  return found != offerings.end() ? &*found : nullptr;
}

Machine machineOf(const api::InstanceType& type, const std::vector<Symbol>& lostZones) {
  Machine machine{
      .name = type.name, .capacity = type.capacity, .allocatable = type.capacity, .offerings = type.offerings};
  for (const auto& [key, values] : type.labels) require(machine.labels, key, Allowed::only(values));
  require(machine.labels, kInstanceTypeKey, Allowed::only({type.name}));
  for (const auto& [key, member] : {std::pair(api::kZoneLabel, &api::Offering::zone),
                                    {kZoneIdKey, &api::Offering::zoneID},
                                    {api::kCapacityTypeLabel, &api::Offering::capacityType}}) {
    std::vector<Symbol> values;
    for (const api::Offering& offering : type.offerings) {
      if (!(offering.*member).empty()) values.push_back(offering.*member);
    }
    if (!values.empty()) require(machine.labels, key, Allowed::only(std::move(values)));
  }
  for (const auto& [name, amount] : type.overhead) machine.allocatable[name] -= amount;
  for (const auto& [name, amount] : type.capacity) {
    if (api::isHugePages(name))
      machine.allocatable[api::kMemory] = std::max(api::Quantity(), machine.allocatable[api::kMemory] - amount);
  }
  machine.room = Resources(machine.allocatable);
  for (api::Offering& offering : machine.offerings)
    offering.available = offering.available && !contains(lostZones, offering.zone);
  std::ranges::stable_sort(machine.offerings, {}, &api::Offering::price);
  return machine;
}

Machines suitable(const Machines& machines, const Requirements& wanted, const Resources& requests) {
  Machines kept;
  std::ranges::copy_if(machines, std::back_inserter(kept), [&](const Machine* machine) {
    return machine->holds(requests) && machine->meets(wanted) && machine->offeringFor(wanted) != nullptr;
  });
  return kept;
}

api::SymbolMap<std::int32_t> shortOfValues(const Machines& machines, const Requirements& wanted) {
  api::SymbolMap<std::int32_t> shortages;
  if (machines.empty() || machines[0]->isUnknown()) return shortages;
  for (const auto& [key, allowed] : wanted) {
    if (!allowed.minValues) continue;
    std::vector<Symbol> values;
    for (std::size_t i = 0; i < machines.size() && std::ssize(values) < *allowed.minValues; ++i) {
      for (const Symbol value : machines[i]->labels.get(key).values) addOnce(values, value);
    }
    if (std::ssize(values) < *allowed.minValues) shortages[key] = static_cast<std::int32_t>(values.size());
  }
  return shortages;
}

std::string whyNoType(const Machines& machines, const Requirements& wanted, const api::ResourceList& requests) {
  constexpr std::int64_t kMillionCores = 1'000'000'000;
  const Resources amounts(requests);
  std::vector<Symbol> tooFew;
  for (const auto& shortage : shortOfValues(suitable(machines, wanted, amounts), wanted))
    tooFew.push_back(shortage.first);
  const std::string cause =
      tooFew.empty() ? "no instance type " + shortfallText(machines, wanted, amounts)
                     : concat("minValues requirement is not met for label(s) (label(s)=[", join(tooFew, " "), "])");
  const auto some = [&](auto test) {
    return std::ranges::any_of(machines, [&](const Machine* one) { return test(*one); });
  };
  const bool lacksOnlyRoom = !some([&](const Machine& one) { return one.holds(amounts); }) &&
                             some([&](const Machine& one) { return one.meets(wanted); }) &&
                             some([&](const Machine& one) { return one.offeringFor(wanted) != nullptr; });
  std::vector<std::string> rules;
  for (const auto& [key, allowed] : wanted) {
    if (key != api::kHostnameLabel) rules.push_back(toString(key, allowed));
  }
  std::ranges::sort(rules);
  std::vector<std::string> sums;
  for (const auto& [name, amount] : requests) sums.push_back(concat('"', name, "\":\"", toString(amount), '"'));
  return concat(cause, ", requirements=", join(rules, ", "), ", resources={", join(sums, ","), '}',
                lacksOnlyRoom && amounts.cpu >= kMillionCores ? " (CPU request >= 1 Million, m vs M typo?)" : "");
}

bool isOfFamily(const api::Ec2NodeClass& nodeClass, std::string_view family) {
  return lowerCase(nodeClass.amiFamily.text()).starts_with(family) ||
         std::ranges::any_of(nodeClass.amiSelectorTerms,
                             [&](const auto& image) { return image.alias.text().starts_with(family); });
}

std::string_view podDeviceOf(const api::Ec2NodeClass& nodeClass) {
  return isOfFamily(nodeClass, "bottlerocket") ? "/dev/xvdb" : "/dev/xvda";
}

std::optional<std::size_t> podDiskOf(const api::Ec2NodeClass& nodeClass) {
  const auto& disks = nodeClass.blockDeviceMappings;
  auto found = std::ranges::find_if(disks, &api::Ec2NodeClass::Disk::rootVolume);
  if (found == disks.end())
    found = std::ranges::find(disks, Symbol(podDeviceOf(nodeClass)), &api::Ec2NodeClass::Disk::deviceName);
  return found != disks.end() ? std::optional(static_cast<std::size_t>(found - disks.begin())) : std::nullopt;
}

api::InstanceType instanceTypeOf(const api::Ec2Type& type, const api::Ec2NodeClass& nodeClass, double memoryOverhead) {
  api::InstanceType made{.name = type.name, .capacity = type.devices};
  for (const auto& [key, value] : type.labels)
    made.labels[key] = value.empty() ? std::vector<Symbol>() : std::vector{value};
  made.labels[Symbol("kubernetes.io/os")] = {Symbol("linux")};
  // With no subnet in sight, any zone may be on offer.
  for (const api::Ec2NodeClass::Subnet& subnet :
       nodeClass.subnets.empty() ? std::vector<api::Ec2NodeClass::Subnet>(1) : nodeClass.subnets) {
    for (const Symbol usage : type.capacityTypes) made.offerings.push_back({subnet.zone, subnet.zoneID, usage});
  }

  const bool bottlerocket = isOfFamily(nodeClass, "bottlerocket");
  const std::int64_t visible = type.memoryMiB - (type.labels.get(Symbol("kubernetes.io/arch")) == "arm64" ? 64 : 0);
  std::int64_t pods = std::min<std::int64_t>(nodeClass.maxPods.value_or(type.addresses), INT32_MAX);
  if (nodeClass.podsPerCore > 0 && !bottlerocket)
    pods = std::min(pods, wrappingMultiply(nodeClass.podsPerCore, type.cpus));
  const std::optional<std::size_t> disk = podDiskOf(nodeClass);
  made.capacity[api::kCpu] = api::Quantity::ofUnits(type.cpus);
  made.capacity[api::kMemory] =
      bytes(visible - static_cast<std::int64_t>(std::ceil(static_cast<double>(visible) * memoryOverhead))) * kMebibyte;
  made.capacity[api::kPods] = api::Quantity::ofUnits(pods);
  made.capacity[api::kEphemeralStorage] =
      nodeClass.instanceStorePolicy == "RAID0" && type.localDiskGB > 0
          ? api::Quantity::ofUnits(type.localDiskGB) * 1'000'000'000
          : (disk ? nodeClass.blockDeviceMappings[*disk].ebs.value_or(api::Ec2NodeClass::Volume()).size : std::nullopt)
                .value_or(bytes(20 * kGibibyte));

  made.overhead = nodeClass.kubeReserved;
  api::fillFrom(made.overhead, {{api::kCpu, api::Quantity::ofMillis(reservedMillicores(type.cpus))},
                                {api::kMemory, bytes(255 * kMebibyte) +
                                                   bytes(11 * kMebibyte) * (bottlerocket ? pods : type.addresses)},
                                {api::kEphemeralStorage, bytes(kGibibyte)}});
  api::addTo(made.overhead, nodeClass.systemReserved);
  made.overhead[api::kMemory] +=
      thresholdOf(nodeClass.evictionHard.get(Symbol("memory.available")), "100Mi", made.capacity[api::kMemory]);
  made.overhead[api::kEphemeralStorage] +=
      thresholdOf(nodeClass.evictionHard.get(Symbol("nodefs.available")), "10%", made.capacity[api::kEphemeralStorage]);
  return made;
}

}  // namespace ksched::karpenter

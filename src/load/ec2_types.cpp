#include "load/ec2_types.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

#include "api/karpenter.h"
#include "api/quantity.h"
#include "base/symbol.h"
#include "base/text.h"
#include "doc/reader.h"

namespace ksched::load {

namespace {

Symbol labelValue(std::string_view text) {
  std::string value = lowerCase(text);
  std::ranges::replace(value, ' ', '-');
  return Symbol(value);
}

std::int64_t numberIn(const doc::Tree& value) {
  return std::clamp<std::int64_t>(value.asInteger().value_or(0), 0, INT32_MAX);
}

void setEc2Label(api::Ec2Type& type, std::string_view name, std::string_view value) {
  type.labels[Symbol(concat("karpenter.k8s.aws/instance-", name))] = labelValue(value);
}

// m5d.large is of category m, generation 5, family m5d and size large.
void labelByName(api::Ec2Type& type) {
  const std::string_view name = type.name.text();
  const std::string_view family = name.substr(0, name.find('.'));
  const std::string_view category = family.substr(0, family.find_first_of("-0123456789"));
  std::string_view rest = family.substr(category.size());
  if (rest.starts_with('-') && rest.find("tb") != std::string_view::npos) rest.remove_prefix(rest.find("tb") + 2);
  setEc2Label(type, "category", category);
  setEc2Label(type, "generation", takeDigits(rest));
  setEc2Label(type, "family", family);
  setEc2Label(type, "size", name.substr(std::min(name.size(), family.size() + 1)));
}

void readDevices(const doc::Tree& item, api::Ec2Type& type) {
  static const doc::Tree kNone;
  const doc::Tree& gpus = item["GpuInfo"]["Gpus"];
  const doc::Tree& only = gpus.size() == 1 ? gpus.children()[0] : kNone;
  setEc2Label(type, "gpu-name", only["Name"].text());
  setEc2Label(type, "gpu-manufacturer", only["Manufacturer"].text());
  setEc2Label(type, "gpu-count", only["Count"].text());
  setEc2Label(type, "gpu-memory", only["MemoryInfo"]["SizeInMiB"].text());
  for (const doc::Tree& gpu : gpus) {
    const Symbol maker = labelValue(gpu["Manufacturer"].text());
    if (maker == "nvidia" || maker == "amd")
      type.devices[Symbol(concat(maker, ".com/gpu"))] += api::Quantity::ofUnits(numberIn(gpu["Count"]));
  }
  for (const doc::Tree& neuron : item["NeuronInfo"]["NeuronDevices"])
    type.devices[Symbol("aws.amazon.com/neuron")] += api::Quantity::ofUnits(numberIn(neuron["Count"]));
}

std::int64_t podAddresses(const doc::Tree& network) {
  std::int64_t interfaces = numberIn(network["MaximumNetworkInterfaces"]);
  for (const doc::Tree& card : network["NetworkCards"]) {
    if (numberIn(card["NetworkCardIndex"]) == numberIn(network["DefaultNetworkCardIndex"]))
      interfaces = numberIn(card["MaximumNetworkInterfaces"]);
  }
  return interfaces * (numberIn(network["Ipv4AddressesPerInterface"]) - 1) + 2;
}

api::Ec2Type readEc2Type(const doc::Tree& item) {
  const doc::Tree& storage = item["InstanceStorageInfo"];
  api::Ec2Type type{.name = Symbol(item["InstanceType"].text()),
                    .cpus = numberIn(item["VCpuInfo"]["DefaultVCpus"]),
                    .memoryMiB = numberIn(item["MemoryInfo"]["SizeInMiB"]),
                    .addresses = podAddresses(item["NetworkInfo"]),
                    .localDiskGB = numberIn(storage["TotalSizeInGB"])};
  if (type.name.empty() || type.cpus == 0 || type.memoryMiB == 0)
    throw doc::ValueError(item.origin(),
                          "each of InstanceTypes needs InstanceType, VCpuInfo and MemoryInfo; leave out --query");
  const Symbol architecture("kubernetes.io/arch");
  type.labels[architecture] = {};
  for (const doc::Tree& name : item["ProcessorInfo"]["SupportedArchitectures"]) {
    if (name.text() == "x86_64" || name.text() == "arm64")
      type.labels[architecture] = Symbol(name.text() == "arm64" ? "arm64" : "amd64");
  }
  labelByName(type);
  setEc2Label(type, "cpu", concat(type.cpus));
  setEc2Label(type, "memory", concat(type.memoryMiB));
  setEc2Label(type, "hypervisor", item["Hypervisor"].text());
  setEc2Label(type, "cpu-manufacturer", item["ProcessorInfo"]["Manufacturer"].text());
  setEc2Label(type, "local-nvme",
              storage["NvmeSupport"].text() == "unsupported" ? "" : storage["TotalSizeInGB"].text());
  readDevices(item, type);
  for (const doc::Tree& usage : item["SupportedUsageClasses"]) {
    if (usage.text() == "spot" || usage.text() == "on-demand") type.capacityTypes.emplace_back(usage.text());
  }
  return type;
}

}  // namespace

std::shared_ptr<api::Object> readEc2Types(const doc::Tree& document) {
  auto catalogue = std::make_shared<api::InstanceTypes>();
  catalogue->metadata.name = Symbol("ec2");
  for (const doc::Tree& item : document["InstanceTypes"]) catalogue->ec2.edit().push_back(readEc2Type(item));
  return catalogue;
}

}  // namespace ksched::load

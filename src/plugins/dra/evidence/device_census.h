#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "plugins/dra/device_picker.h"

namespace ksched::plugins::dra {

// The devices of one node as one option sees them, with the pod's other requests left aside.
struct Census {
  // What chiefly stands in the way, from the farthest to the nearest.
  enum class Lack : std::uint8_t { Class, Selector, Count, Pool, Feature, Attribute, Taint, Room, Nothing };

  // A capacity of which a device has too little for the option.
  struct Room {
    Symbol name;  // as the request spells it
    api::Quantity wanted;
    api::Quantity left;  // the most that a request could get
  };

  const Option& option;
  std::int64_t inClass = 0;
  std::int64_t matching = 0;  // of those in the class; each is free or in one of the groups below
  std::int64_t free = 0;
  std::int64_t tooSmall = 0;  // these two do not match
  std::int64_t leftOutOfAll = 0;
  std::int64_t inFlawedPool = 0;
  std::int64_t needFeature = 0;
  std::int64_t lackAttribute = 0;
  std::int64_t tainted = 0;
  std::int64_t outOfCounters = 0;
  std::vector<const PoolDevice*> taken;  // or, if shared, without enough capacity left

  std::size_t selector = 0;  // the last one that turned a device down
  const DevicePool* flawedPool = nullptr;
  const PoolDevice::Taint* taint = nullptr;
  std::optional<Room> roomiest;

  Census(const Cluster& cluster, NodeId node, const Option& wanted);

  std::int64_t needed() const;
  Lack lack() const;
  // Whether the node would be short even if all its devices were free and well.
  bool isUnsuited() const { return lack() <= Lack::Count; }
  // From 0 to 1.
  double shortfall() const;
  std::string_view expression() const { return option.selectors[selector]->expression().text(); }
  // "1 free of 8 (4 not selected; 3 taken by shop/train)".
  std::string summary(const Cluster& cluster) const;

 private:
  void count(const Cluster& cluster, const DevicePicker& idle, Candidate candidate);
  void measure(const Cluster& cluster, const PoolDevice& device);

  bool allIncludesSome_ = false;
};

// "claim train-0", or "request gpu of claim train-0" if it has several; "it" for a pod's extended resources.
std::string requestTitle(const Option& option);

// None if the consumer is no pod, or the snapshot lacks it.
PodId podOf(const Cluster& cluster, const api::ResourceClaim& claim, const api::ClaimConsumer& consumer);

// The pods that the claim is reserved for and that have not ended.
std::vector<PodId> usersOf(const Cluster& cluster, const api::ResourceClaim& claim);

}  // namespace ksched::plugins::dra

#pragma once

#include <vector>

#include "plugins/dra/search_plan.h"

namespace ksched::plugins::dra {

// What the claims' constraints remember of the devices picked so far. Before 1.37 a distinctAttribute has room for one
// device of each request: the next one displaces it, even if that one is given back.
class ConstraintLedger {
 public:
  explicit ConstraintLedger(const release::Release& release) : release_(release) {}

  bool accepts(const Option& option, const PoolDevice& device) const;
  void add(const Option& option, const PoolDevice& device);
  // Takes back the option's latest device.
  void remove(const Option& option);
  // For a device that is not accepted. The constraints before the one that refuses it have had it, and give it back.
  void refuse(const Option& option, const PoolDevice& device);

 private:
  struct Entry {
    const Option* option;
    const api::DeviceConstraint* constraint;
    const PoolDevice* device;
    const api::DeviceAttribute* value;
  };

  bool meets(const Option& option, const api::DeviceConstraint& constraint, const PoolDevice& device) const;
  void makeRoom(const Option& option, const api::DeviceConstraint& constraint);
  void eraseLatest(const Option& option, const api::DeviceConstraint& constraint);

  const release::Release& release_;
  std::vector<Entry> entries_;
};

// The attribute that the constraint compares; null if the device lacks it.
const api::DeviceAttribute* constrainedAttribute(const api::DeviceConstraint& constraint, const PoolDevice& device);

}  // namespace ksched::plugins::dra

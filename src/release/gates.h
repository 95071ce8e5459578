#pragma once

#include <map>
#include <set>
#include <string_view>

#include "base/warning.h"
#include "release/gate_table.h"
#include "release/version.h"

namespace ksched::release {

using GateNames = std::set<std::string_view>;

// One release's feature gates, after --feature-gates.
class Gates {
 public:
  // Throws InputError with kube-scheduler's text. A release outside our table may have gates that we don't know.
  Gates(Version version, std::string_view flag, bool outsideTable);

  // A gate that was removed while locked keeps its value. One that does not exist yet is off.
  bool enabled(std::string_view name) const;
  // Those whose value the flag can change.
  GateNames settable() const;
  // One for each gate that the flag sets and that is not `modelled`.
  Warnings warnings(const GateNames& modelled) const;

 private:
  struct Gate {
    GateStage stage = GateStage::Alpha;
    bool byDefault = false;
    bool enabled = false;
    bool named = false;  // in the flag
  };

  void readDefaults();
  void set(std::string_view name, bool value);
  void setUnnamed(GateStage stage, bool value);
  void checkDependencies() const;
  [[noreturn]] void refuseUnknown(std::string_view name) const;

  Version version_;
  std::map<std::string_view, Gate> gates_;
  Warnings unknown_;
};

}  // namespace ksched::release

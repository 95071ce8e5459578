#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "api/pod.h"
#include "doc/writer.h"
#include "outcome/results.h"
#include "outcome/section.h"
#include "page/page.h"

namespace ksched::evacuation {

using outcome::Fate;

// `disruptions`: the running pods that a change takes away for good, or that keep a drain from ending.
struct Disruptions final : outcome::Section {
  struct Entry {
    std::shared_ptr<const api::Pod> pod;
    Fate fate = Fate::Lost;
    std::string message;
  };

  void write(doc::Writer& out) const override;
  void print(Page& page, bool wide) const override;
  void keep(const outcome::Selects& selects) override;
  std::vector<outcome::Finding> findings() const override;

  std::vector<Entry> entries;  // in the order of their keys
};

}  // namespace ksched::evacuation

#pragma once

#include <vector>

#include "actors/scale_up/plan.h"
#include "doc/writer.h"
#include "outcome/section.h"
#include "page/page.h"

namespace ksched::autoscalers {

// `newNodes` and `scaleUpOptions`.
struct NewNodes final : outcome::Section {
  void write(doc::Writer& out) const override;
  void print(Page& page, bool wide) const override;
  void keep(const outcome::Selects& /*selects*/) override {}
  std::vector<outcome::Finding> findings() const override { return {}; }

  std::vector<scale_up::NewNode> nodes;
  std::vector<scale_up::Option> options;
  bool haveJoined = false;
};

}  // namespace ksched::autoscalers

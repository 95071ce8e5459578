#include "outcome/scale_up.h"

#include "base/text.h"

namespace ksched::outcome {

void writeScaleUp(doc::Writer& out, const ScaleUp& scaleUp) {
  out.key("scaleUp").object([&] {
    out.field("by", scaleUp.by);
    out.field("result", nameOf(scaleUp.result));
    if (scaleUp.partial) out.field("partial", true);
    fieldUnlessEmpty(out, "pool", scaleUp.pool);
    fieldUnlessEmpty(out, "newNode", scaleUp.newNode);
    fieldUnlessEmpty(out, "nodeClaim", scaleUp.nodeClaim);
    fieldUnlessEmpty(out, "node", scaleUp.node);
    fieldUnlessEmpty(out, "message", scaleUp.message);
    fieldUnlessEmpty(out, "reason", scaleUp.reason);
    fieldUnlessEmpty(out, "candidates", scaleUp.candidates);
    if (scaleUp.refusals.empty()) return;
    out.key("refusals").object([&] {
      for (const auto& refusal : scaleUp.refusals)
        out.key(refusal.first.text()).object([&] { out.field("reasons", refusal.second); });
    });
  });
}

}  // namespace ksched::outcome

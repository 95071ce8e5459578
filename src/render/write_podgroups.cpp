#include "render/write_outcome.h"

namespace ksched::render {
namespace {

void writePodGroup(doc::Writer& out, const outcome::PodGroupOutcome& group) {
  out.field("api", group.api);
  out.field("podGroupObject", group.podGroupObject);
  if (group.minMember) out.field("minMember", *group.minMember);
  out.field("placed", group.placed);
  if (group.status) {
    out.key("status").object([&] {
      fieldUnlessEmpty(out, "phase", group.status->phase);
      out.field("running", group.status->running);
      out.field("succeeded", group.status->succeeded);
      out.field("failed", group.status->failed);
    });
  }
  writeFixes(out, group.fixes);
}

}  // namespace

void writePodGroups(doc::Writer& out, const std::vector<outcome::PodGroupOutcome>& groups) {
  if (groups.empty()) return;
  out.key("podGroups").object([&] {
    for (const outcome::PodGroupOutcome& group : groups) out.key(group.key).object([&] { writePodGroup(out, group); });
  });
}

}  // namespace ksched::render

#include "render/write_podgroups.h"

#include "api/object.h"
#include "outcome/fix.h"
#include "render/write_parts.h"

namespace ksched::render {
namespace {

void writeGangSettings(doc::Writer& out, const outcome::PodGroupSettings& settings) {
  out.field("mode", settings.mode);
  out.field("matchPolicy", settings.matchPolicy);
  out.field("totalNumber", settings.totalNumber);
  out.field("waitingSeconds", settings.waitingSeconds);
  out.field("groups", settings.groups);
}

void writeGangStatus(doc::Writer& out, const outcome::PodGroupStatus& status) {
  fieldUnlessEmpty(out, "phase", status.phase);
  if (status.scheduled) out.field("scheduled", *status.scheduled);
  out.field("running", status.running);
  out.field("succeeded", status.succeeded);
  out.field("failed", status.failed);
  fieldUnlessEmpty(out, "occupiedBy", status.occupiedBy);
  if (status.conditions.empty()) return;
  out.key("conditions").array([&] {
    for (const api::Condition& condition : status.conditions) {
      out.object([&] {
        out.field("type", condition.type);
        out.field("reason", condition.reason);
        fieldUnlessEmpty(out, "message", condition.message);
      });
    }
  });
}

// By type, so that an expected file can state one of them.
void writeGangConditions(doc::Writer& out, const std::vector<api::Condition>& conditions) {
  out.key("conditions").object([&] {
    for (const api::Condition& condition : conditions) {
      out.key(condition.type.text()).object([&] {
        out.field("status", condition.status);
        fieldUnlessEmpty(out, "reason", condition.reason);
        fieldUnlessEmpty(out, "message", condition.message);
      });
    }
  });
}

void writePodGroup(doc::Writer& out, const outcome::PodGroupOutcome& group) {
  out.field("api", group.api);
  out.field("podGroupObject", group.podGroupObject);
  if (group.partial) out.field("partial", true);
  if (group.minMember) out.field("minMember", *group.minMember);
  out.field("placed", group.placed);
  if (group.settings) out.key("settings").object([&] { writeGangSettings(out, *group.settings); });
  if (group.status) out.key("status").object([&] { writeGangStatus(out, *group.status); });
  if (!group.conditions.empty()) out.key("status").object([&] { writeGangConditions(out, group.conditions); });
  fieldUnlessEmpty(out, "enqueueMessage", group.enqueueMessage);
  outcome::writeKeys(out, "victims", group.victims);
  if (group.explanation) out.field("explanation", *group.explanation);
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

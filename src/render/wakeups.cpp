#include "render/wakeups.h"

#include "base/text.h"

namespace ksched::render {

void printWakeups(Page& page, const analysis::Wakeups& wakeups) {
  page.gap();
  page.paragraph(
      {concat("It is recorded as unschedulable",
              wakeups.recordedAt ? concat(" since ", toString(*wakeups.recordedAt)) : "",
              ", but fits now. The scheduler has not tried it again yet, or missed the change that made room."),
       Style::Caution});
  if (wakeups.rejectors.empty()) page.paragraph("The recorded message does not show which plugins rejected it.");

  Table table{.columns = {{"WHAT WOULD WAKE IT"}, {"IF"}}};
  for (const analysis::Wakeups::Trigger& trigger : wakeups.triggers) {
    table.rows.push_back({join(trigger.events, ", "), concat(trigger.rule.empty() ? "always" : trigger.rule, " (",
                                                             join(trigger.plugins, ", "), ')')});
  }
  if (wakeups.anyOwnChange) table.rows.push_back({"an edit of the pod", "always; a new annotation will do"});
  table.rows.push_back(
      {"the periodic flush", concat("its last attempt is over ", toString(wakeups.flushAfter), " old")});
  page.gap();
  page.table(table);
  if (wakeups.preCheck) {
    page.paragraph("A node event must first pass preCheck: room, selector, ports and NoSchedule taints.");
  }
}

}  // namespace ksched::render
